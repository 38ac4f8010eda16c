import { readdirSync, readFileSync, statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { clusterAdd, clusterDown, clusterUp } from '../../api/cluster/fleet.ts';
import { freePort } from '../support/servers.ts';
import { USER, unpackSshd, WITH_NODE } from '../support/ssh-hosts.ts';
import { until } from '../support/until.ts';
import { openRig, PLUGIN_STUDY, useHosts } from './setting.ts';

describe.skipIf(!unpackSshd())('workers over SSH', () => {
  const shared = useHosts((hosts) => {
    hosts.add('a', { profile: 'printf "a greeting with no line end"' });
    hosts.add('b', { tools: { gzip: null } });
  });

  it('give the local bytes on bare hosts, through a cut connection, and leave nothing', async () => {
    const { hosts } = shared;
    const rig = await openRig(hosts, { study: PLUGIN_STUDY });
    const local = await rig.local();
    const held = rig.holdAfter(0, 2);
    const run = rig.run(...hosts.flags('a', 'b'), '--ack-wait', '2');
    await held;
    expect(
      rig
        .calls()
        .map(({ home, uid }) => [home, uid])
        .sort(),
    ).toEqual(['a', 'b'].map((name) => [hosts.home(name), USER.uid]));

    process.kill(rig.processes().find(({ command }) => command.endsWith('-- a sh ')).pid, 'SIGKILL');
    await until('a is back', () => run.stderr.match(/^a is ready/gm).length === 2);
    rig.control({});
    expect(await run.finished).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/a: .* lost; connecting again/),
    });
    expect(await rig.outcome()).toEqual(local);
    await rig.nothingIsLeft();
  });

  it('end with the launcher, on Ctrl-C and kill -9, and the same command resumes', async () => {
    const { hosts } = shared;
    const rig = await openRig(hosts);
    const local = await rig.local();
    for (const signal of ['SIGINT', 'SIGKILL']) {
      const held = rig.holdAfter(rig.calls().length + 1);
      const run = rig.run(...hosts.flags('a'));
      await held;
      run.child.kill(signal);
      await rig.nothingIsLeft();
    }
    rig.control({});
    expect((await rig.run(...hosts.flags('a')).finished).status).toBe(0);
    expect(await rig.outcome()).toEqual(local);
  });

  it('join and leave a cluster that is up, which keeps its secrets and its uncollected results', async () => {
    const { hosts } = shared;
    const rig = await openRig(hosts);
    const local = await rig.local();
    const outputs = [await rig.cluster('up'), await rig.cluster('add', ...hosts.flags('a'))];
    const held = rig.holdAfter(1);
    outputs.push(await rig.run('--detach').finished);
    await held;
    outputs.push(await rig.cluster('add', ...hosts.flags('b')));
    await rig.holdAfter(1, 2);

    const folder = rig.env.PROTOSIFT_CLUSTER;
    const passwords = Object.values(JSON.parse(readFileSync(`${folder}/cluster.json`, 'utf8')).servers.passwords);
    const texts = rig.processes().map(({ text }) => text);
    expect(texts.length).toBeGreaterThan(8);
    expect(statSync(folder).mode & 0o777).toBe(0o700);

    const removed = rig.cluster('remove', 'a');
    await until('a drains', async () => (await rig.start(['status']).finished).stdout.includes('draining'));
    rig.control({});
    outputs.push(await removed);
    expect(outputs.at(-1).stdout).toMatch(/\nb: ready with 1 thread\(s\)\n$/);
    await until('the run is done', async () => /small +done/.test((await rig.start(['status']).finished).stdout));
    expect(rig.calls()).toHaveLength(6);
    expect(await rig.cluster('down')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/"small" .* not collected.*--force/),
    });

    texts.push(readFileSync(`${folder}/cluster.log`, 'utf8'));
    outputs.push(await rig.start(['collect', 'small', '--out', 'out']).finished, await rig.cluster('down'));
    expect(outputs.filter(({ status }) => status !== 0)).toEqual([]);
    expect(await rig.outcome()).toEqual(local);
    texts.push(...outputs.map(({ stdout, stderr }) => stdout + stderr));
    expect(texts.filter((text) => passwords.some((password) => text.includes(password)))).toEqual([]);
    await rig.nothingIsLeft();
  });

  it('that fail are each named once with cause and remedy, and the rest go on', async () => {
    const { hosts } = shared;
    const rig = await openRig(hosts);
    const closed = await hosts.startSshd('AllowTcpForwarding no');
    const bad = {
      closed: [{ port: await freePort() }, /cannot reach it; check the address.*Connection refused/s],
      nameless: [
        { ssh: [`ProxyCommand sh -c 'echo "ssh: Could not resolve hostname %n" >&2'`] },
        /name is unknown; check the spelling/,
      ],
      stranger: [{ ssh: ['UserKnownHostsFile /dev/null'] }, /host key is not known; log in once/],
      refusing: [{ ssh: [`IdentityFile ${hosts.at('other_key')}`] }, /refused your key; install one/],
      full: [{ profile: 'ulimit -f 100; trap "" XFSZ' }, /disk or quota is full; make room/],
      foreign: [{ tools: { uname: 'echo Darwin ppc' } }, /is Darwin ppc where .*; install Node.js 20.20 or later/],
      strict: [{ port: closed, home: 'a' }, /allows no tunnels; .*AllowTcpForwarding/],
    };
    const names = Object.entries(bad).map(([name, [settings]]) => hosts.add(name, settings));
    const saved = process.env;
    process.env = { ...saved, ...rig.env };
    try {
      await clusterUp();
      const { members, failures } = await clusterAdd({ ssh: [...names, 'a'], sshConfig: hosts.config, threads: 1 });
      expect(members).toEqual([{ name: 'a', state: 'ready with 1 thread(s)' }]);
      expect(failures).toEqual(
        names.map((name) => expect.stringMatching(new RegExp(`^${name}: .*${bad[name][1].source}`, 's'))),
      );
      await clusterDown();
    } finally {
      process.env = saved;
    }
    expect(readdirSync(`${hosts.home('full')}/.cache/protosift/workers`)).toEqual([]);
    await rig.nothingIsLeft();
  });

  it('are refused before any work where Python differs', async () => {
    const { hosts } = shared;
    const rig = await openRig(hosts, { study: PLUGIN_STUDY });
    const older =
      'import platform, runpy, sys; platform.python_version = lambda: "3.6.0"; runpy.run_path(sys.argv[1], run_name="__main__")';
    hosts.add('older', {
      home: 'a',
      tools: { ...WITH_NODE.tools, python3: `exec ${hosts.python} -c '${older}' "$@"` },
    });
    const { status, stderr } = await rig.run(...hosts.flags('older')).finished;
    expect(stderr).toMatch(
      /^protosift: no worker is left. older: plug-in mine .*3.6.0 there and 3.\d+.* here.*--remote-python$/m,
    );
    expect([status, rig.calls()]).toEqual([1, []]);
    await rig.nothingIsLeft();
  });
});
