import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './cli.ts';
import { libraryPath, unpackPackages } from './debian-packages.ts';
import { freePort } from './servers.ts';
import { until } from './until.ts';

const PACKAGES = [
  'openssh-server',
  'libwrap0',
  'libnss-wrapper',
  'python3-numpy',
  'libblas3',
  'liblapack3',
  'libgfortran5',
  'libquadmath0',
];
/** All that a host has on its PATH, beside a `node` that fails. */
const TOOLS = ['sh', 'cat', 'chmod', 'gzip', 'mkdir', 'mv', 'rm', 'uname', 'wc'];
const NOBODY = 65_534;
/** Whom the hosts' programs run as: never root. */
export const USER =
  process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : { uid: process.getuid?.(), gid: process.getgid?.() };

/** A host that has the Node.js of these tests, if its user may run that. */
export const WITH_NODE = { tools: { node: `exec ${process.execPath} "$@"` } };

const pathOf = (tool) => spawnSync('sh', ['-c', `command -v ${tool}`], { encoding: 'utf8' }).stdout?.trim();

/** Where sshd and NumPy are unpacked, or undefined where they cannot be had. */
export function unpackSshd() {
  if (!pathOf('ssh') || !pathOf('apt-get') || !existsSync('/usr/bin/python3')) return undefined;
  const packages = PACKAGES.filter((name) => name !== 'libquadmath0' || process.arch === 'x64');
  try {
    return unpackPackages('ssh-hosts', packages);
  } catch (error) {
    console.error(`No sshd can be had, so the tests that need one are skipped: ${error.message}`);
    return undefined;
  }
}

export function writeScript(path, text) {
  writeFileSync(path, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
}

/** Real sshd processes on loopback, and an ssh configuration that names hosts on them, each with its own home and PATH. */
export class SshHosts {
  #folder = scratchFolder();
  #servers = [];
  config = this.at('ssh_config');
  /** The system's, with NumPy. */
  python = this.at('python');
  /** Where the faulty plug-in finds its controls. */
  controls = this.at('controls');

  static async open() {
    const hosts = new SshHosts();
    hosts.#prepare();
    hosts.port = await hosts.startSshd();
    return hosts;
  }

  at(...path) {
    return join(this.#folder.path, ...path);
  }

  /** Gives its port. */
  async startSshd(...settings) {
    const port = await freePort();
    const helpers = [
      ['SshdSessionPath', 'sshd-session'],
      ['SshdAuthPath', 'sshd-auth'],
    ]
      .map(([name, program]) => [name, this.at('root/usr/lib/openssh', program)])
      .filter(([, path]) => existsSync(path));
    const options = [
      ...settings,
      ...helpers.map((pair) => pair.join(' ')),
      ...[`ListenAddress 127.0.0.1:${port}`, `HostKey ${this.at('host_key')}`, 'PidFile none', 'StrictModes no'],
      ...[`AuthorizedKeysFile ${this.at('key.pub')}`, 'PasswordAuthentication no', 'KbdInteractiveAuthentication no'],
      ...['AcceptEnv TEST_HOST', `ForceCommand ${this.at('login')}`],
    ];
    // The user's entry comes from a file of our own, since that of "nobody" has no shell.
    const env = {
      LD_LIBRARY_PATH: libraryPath(this.at('root')),
      ...{ LD_PRELOAD: 'libnss_wrapper.so', NSS_WRAPPER_PASSWD: this.at('passwd'), NSS_WRAPPER_GROUP: '/etc/group' },
    };
    const flags = ['-D', '-e', '-f', '/dev/null', ...options.flatMap((option) => ['-o', option])];
    const child = spawn(this.at('root/usr/sbin/sshd'), flags, { ...USER, env, stdio: ['ignore', 'ignore', 'pipe'] });
    this.#servers.push(child);
    let output = '';
    child.stderr.on('data', (text) => {
      output = (output + text).slice(-2_000);
    });
    await until('sshd listens', () => output.includes('Server listening') || child.exitCode !== null);
    if (child.exitCode !== null) throw new Error(`sshd did not start:\n${output}`);
    return port;
  }

  /** `tools` gives a script for a tool, or null for none; `profile` runs at each login; `ssh` holds lines for the client. */
  add(name, { port = this.port, tools = {}, profile = '', ssh = [], home = name } = {}) {
    const bin = this.at('hosts', name, 'bin');
    for (const folder of [bin, this.home(home)]) mkdirSync(folder, { recursive: true });
    execFileSync('chown', [`${USER.uid}`, this.home(home)]);
    const scripts = { node: 'exit 1', python3: `exec ${this.python} "$@"`, ...tools };
    for (const tool of TOOLS) if (!(tool in scripts)) symlinkSync(pathOf(tool), join(bin, tool));
    for (const [tool, text] of Object.entries(scripts)) if (text !== null) writeScript(join(bin, tool), text);
    writeFileSync(this.at('hosts', name, 'profile'), `export HOME=${this.home(home)} PATH=${bin}\n${profile}\n`);
    const lines = [
      ...ssh,
      ...['HostName 127.0.0.1', `Port ${port}`, 'User tester', `SetEnv TEST_HOST=${name}`, 'HostKeyAlias test-hosts'],
      ...[`UserKnownHostsFile ${this.at('known_hosts')}`, 'StrictHostKeyChecking yes', 'IdentitiesOnly yes'],
      ...['GlobalKnownHostsFile /dev/null', 'IdentityAgent none'],
      ...(ssh.some((line) => line.startsWith('IdentityFile')) ? [] : [`IdentityFile ${this.at('key')}`]),
    ];
    appendFileSync(this.config, `Host ${name}\n  ${lines.join('\n  ')}\n`);
    return name;
  }

  home(name) {
    return this.at('hosts', name, 'home');
  }

  flags(...names) {
    return ['--ssh', names.join(), '--ssh-config', this.config, '--threads', '1'];
  }

  async close() {
    await Promise.all(this.#servers.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    this.#folder.remove();
  }

  #prepare() {
    chmodSync(this.at('.'), 0o755);
    // The checkout may be closed to the hosts' user.
    cpSync(unpackSshd(), this.at('root'), { recursive: true, verbatimSymlinks: true });
    for (const key of ['host_key', 'key', 'other_key'])
      execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', this.at(key)]);
    mkdirSync(this.controls);
    execFileSync('chown', [`${USER.uid}`, this.at('host_key'), this.controls]);
    writeFileSync(this.at('known_hosts'), `test-hosts ${readFileSync(this.at('host_key.pub'))}`);
    writeFileSync(this.at('passwd'), `tester:x:${USER.uid}:${USER.gid}::${this.at('.')}:/bin/sh\n`);
    writeScript(
      this.at('login'),
      `export FAULTY_FOLDER=${this.controls}\n. ${this.at('hosts')}/$TEST_HOST/profile\ncd && exec sh -c "$SSH_ORIGINAL_COMMAND"`,
    );
    const root = this.at('root');
    const variables = `PYTHONPATH=${root}/usr/lib/python3/dist-packages LD_LIBRARY_PATH=${libraryPath(root, 'blas', 'lapack')}`;
    writeScript(this.python, `${variables} exec /usr/bin/python3 "$@"`);
  }
}
