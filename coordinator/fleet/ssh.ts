import { existsSync, readFileSync } from 'node:fs';
import { InputError, messageOf } from '../../shared/errors.ts';
import { quoted } from '../../shared/wording.ts';
import { lastLines, NOT_FOUND, type Program, startProgram } from './processes.ts';
import { type Ports, SERVER_NAMES } from './protocol.ts';
import { inBrackets, localName, type ServerPlan } from './servers.ts';

/** The status of ssh itself, as opposed to that of the command. */
const SSH_FAILED = 255;
/** A name from ssh's configuration, `user@host` or `ssh://user@host:port`, and nothing that a shell would read. */
const HOST = /^(ssh:\/\/)?(\w[\w.@+-]*@)?(\w[\w.-]*|\[?[\da-f]*:[\da-f]*:[\da-f:.]*\]?)(:\d+)?$/i;
const OPTIONS = [
  'BatchMode=yes',
  'ConnectTimeout=15',
  'ServerAliveInterval=5',
  'ServerAliveCountMax=3',
  // A shared connection would keep the tunnels open when the launcher is gone.
  'ControlPath=none',
  'RemoteCommand=none',
  // The user's own forwardings may be taken; those of protosift are checked.
  'ExitOnForwardFailure=no',
  // At this level it tells the tunnels' ports.
  'LogLevel=INFO',
];
const REMEDIES: [output: RegExp, remedy: string][] = [
  [/HOST IDENTIFICATION HAS CHANGED/, 'its host key has changed; find out why before you run "ssh-keygen -R" for it'],
  [/Host key verification failed/, 'its host key is not known; log in once with ssh, and check the key'],
  [
    /Permission denied|Too many authentication/,
    'it refused your key; install one with ssh-copy-id, or load it with ssh-add',
  ],
  [/Could not resolve hostname/, 'its name is unknown; check the spelling, or add it to your SSH configuration'],
  [/configuration option|config file|line \d+:/, 'ssh cannot read its configuration; mend the file'],
  [/^/, 'ssh cannot reach it; check the address and port, and that it is on and runs sshd'],
];

function readHostFile(file: string): string[] {
  try {
    return readFileSync(file, 'utf8')
      .replace(/#.*/g, '')
      .split(/[\s,]+/);
  } catch (error) {
    throw new InputError(`cannot read the list of hosts: ${messageOf(error)}`);
  }
}

/** Each entry holds hosts between commas, or is `@FILE`. `host:port` becomes the address that ssh takes for it. */
export function parseHosts(entries: readonly string[]): string[] {
  const hosts = entries
    .flatMap((entry) => (entry.startsWith('@') ? readHostFile(entry.slice(1)) : entry.split(/[\s,]+/)))
    .filter(Boolean);
  const stranger = hosts.find((host) => !HOST.test(host));
  if (stranger)
    throw new InputError(`${quoted(stranger)} is no host; write one as node1, me@10.0.0.7 or me@node1:2222`);
  if (hosts.length === 0) throw new InputError('the list of hosts is empty');
  return [...new Set(hosts)];
}

export function checkSshConfig(file: string | undefined): void {
  if (file && !existsSync(file)) throw new InputError('there is no such SSH configuration', { file });
}

function tunnelTarget({ listen, ports }: ServerPlan, name: keyof Ports): string {
  return `${inBrackets(localName(listen))}:${ports[name]}`;
}

/** `sh` on a host. With `servers`, also a reverse tunnel to each, on a port that the host picks. */
export function startSsh(
  host: string,
  config: string | undefined,
  env: NodeJS.ProcessEnv,
  servers?: ServerPlan,
): Program {
  const tunnels = servers ? SERVER_NAMES.flatMap((name) => ['-R', `127.0.0.1:0:${tunnelTarget(servers, name)}`]) : [];
  const options = [...(config ? ['-F', config] : []), ...OPTIONS.flatMap((option) => ['-o', option]), ...tunnels];
  const destination = /^[^:]*:\d+$|^(?!ssh:).*\]/.test(host) ? `ssh://${host}` : host;
  return startProgram(['ssh', '-T', '-a', '-x', ...options, '--', destination, 'sh'], { env });
}

/** The tunnels' ports on the host, or undefined if it allows none. */
export function tunnelsOf({ child, status }: Program, servers: ServerPlan): Promise<Ports | undefined> {
  let output = '';
  return new Promise((resolve) => {
    const onData = (text: string): void => {
      output += text;
      const allocated = [...output.matchAll(/Allocated port (\d+) for remote forward to .*:(\d+)\s/g)];
      const [nats, redis] = SERVER_NAMES.map((name) =>
        Number(allocated.find((match) => Number(match[2]) === servers.ports[name])?.[1]),
      );
      if (!(nats && redis) && !/forwarding failed for listen port 0/.test(output)) return;
      child.stderr.off('data', onData);
      resolve(nats && redis ? { nats, redis } : undefined);
    };
    child.stderr.on('data', onData);
    void status.then(() => resolve(undefined));
  });
}

/** The cause and the remedy, if it was ssh that failed and not the command. */
export async function explainSsh({ child, status, errors }: Program): Promise<string | undefined> {
  if ((await status) === NOT_FOUND && child.pid === undefined)
    return 'there is no ssh on PATH; install the OpenSSH client';
  if ((await status) !== SSH_FAILED) return undefined;
  const remedy = REMEDIES.find(([pattern]) => pattern.test(errors))?.[1];
  return `${remedy}\n  ${lastLines(errors.replace(/^Allocated port.*$/gm, ''))}`.trim();
}

/** A server turns logins away at random when many come at once, as they do at a jump host. */
export function wasTurnedAway({ errors }: Program): boolean {
  return /(kex|ssh)_exchange_identification/.test(errors) && !/refused|resolve|open failed/.test(errors);
}
