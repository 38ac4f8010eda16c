// Usage, as root on Linux: npm run soak:network. It needs iproute2, nftables, vde-switch and vde-wirefilter.
// The servers and the coordinator live in a namespace of their own, so nothing here can reach a real network.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { pause, within } from '../../shared/waiting.ts';
import { FAULTY_STUDY, Rig, undisturbed } from '../support/rig.ts';
import { startServers } from '../support/servers.ts';
import { until } from '../support/until.ts';

const HUB = '10.77.0.1';
const DELAY_MS = 50;
/** Longer than the time after which both clients give a silent connection up. */
const PARTITION_MS = 20_000;
const LIMIT_MS = 300_000;
const settings = { study: { ...FAULTY_STUDY, repeats: 10 } };

const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' });
const ip = (words) => run('ip', ...words.split(' '));
const inside = ({ name }) => ['ip', 'netns', 'exec', name];
const hosts = [1, 2, 3].map((id) => ({ id, name: `protosift-${process.pid}-${id}`, address: `10.77.0.${10 + id}` }));
const helpers = [];

/** host - veth - bridge - tap - delay - tap - the hub's bridge */
async function connectHost({ id, name, address }, socket) {
  ip(`netns add ${name}`);
  ip(`link add veth${id} up type veth peer name eth0 netns ${name}`);
  ip(`-n ${name} address add ${address}/24 dev eth0`);
  ip(`-n ${name} link set eth0 up`);
  ip(`link add link${id} up type bridge`);
  for (const tap of ['near', 'far']) ip(`tuntap add ${tap}${id} mode tap`);
  ip(`link set veth${id} master link${id}`);
  ip(`link set far${id} up master link${id}`);
  ip(`link set near${id} up master hub`);
  // Both end when their standard input closes.
  const start = (program, ...args) => helpers.push(spawn(program, args, { stdio: ['pipe', 'ignore', 'inherit'] }));
  start('vde_switch', '--hub', '--tap', `far${id}`, '--sock', socket);
  await until('the switch is up', () => existsSync(`${socket}/ctl`));
  start('wirefilter', '-v', `${socket}:tap://near${id}`, '-d', String(DELAY_MS));
}

/** The quickest of a few TCP handshakes. */
function roundTripMs(host, port) {
  const script = `
    const times = [];
    while (times.length < 5) {
      const start = performance.now();
      await new Promise((resolve) => { const socket = net.connect(${port}, '${HUB}', () => resolve(socket.destroy())); });
      times.push(performance.now() - start);
    }
    console.log(Math.min(...times));`;
  const node = [process.execPath, '--input-type=module', '--eval', `import net from 'node:net'; ${script}`];
  return Math.round(Number(run('timeout', '30', ...inside(host), ...node)));
}

function cutOff({ address }, port) {
  run('nft', `add rule inet trial input ip saddr ${address} ${port ? `tcp dport ${port}` : ''} counter drop`);
  run('nft', `add rule inet trial output ip daddr ${address} ${port ? `tcp sport ${port}` : ''} counter drop`);
}

async function trial(rig, { nats, redis }) {
  const { outcome } = await undisturbed(settings);
  for (const host of hosts) await connectHost(host, rig.at(`switch${host.id}`));
  const roundTrips = hosts.map((host) => roundTripMs(host, redis.port));
  assert.ok(Math.min(...roundTrips) >= 1.9 * DELAY_MS, `Round trips of ${roundTrips} ms show no delay.`);
  run('nft', 'add table inet trial');
  for (const hook of ['input', 'output'])
    run('nft', `add chain inet trial ${hook} { type filter hook ${hook} priority 0; }`);

  rig.control({ sleepMs: { 2: 100, 3: 100 } });
  const coordinator = rig.run('--ack-wait', '3');
  const flags = ['--nats', `nats://${HUB}:${nats.port}`, '--redis', `redis://${HUB}:${redis.port}`];
  const workers = hosts.map((host) => rig.worker(flags, { through: inside(host) }));
  const callsOf = ({ child }) => rig.calls().filter(({ worker }) => worker === child.pid).length;
  await rig.record('all three are at work', ({ done, running }) => done.tasks >= 10 && running === 3);

  cutOff(hosts[0]);
  cutOff(hosts[1], redis.port);
  const before = await rig.record();
  await pause(PARTITION_MS);
  const after = await rig.record();
  const dropped = [...run('nft', 'list table inet trial').matchAll(/packets (\d+)/g)].map(([, count]) => Number(count));
  const callsAtHealing = workers.map(callsOf);
  run('nft', 'flush table inet trial');
  // The servers may have had nothing to send, so only the input rules are sure to count.
  assert.ok(dropped[0] > 0 && dropped[1] > 0, `The partition dropped too little: ${dropped}`);
  assert.ok(after.done.tasks > before.done.tasks && after.state === 'active', 'The third worker did not go on.');
  await until('all three work again', () => workers.every((worker, at) => callsOf(worker) > callsAtHealing[at]));
  const losses = await rig.losses(after);

  const { status, stderr } = await coordinator.finished;
  assert.equal(status, 0, stderr);
  assert.deepEqual(await rig.outcome(), outcome);
  assert.deepEqual(await rig.recordsInRedis(), outcome.records);
  return {
    roundTrips,
    tasks: after.plan.tasks,
    tasksDuringPartition: after.done.tasks - before.done.tasks,
    droppedPackets: dropped,
    losses,
    records: Object.keys(outcome.records).length,
  };
}

assert.deepEqual(networkInterfaces(), {}, 'Start it with "npm run soak:network", which gives it a network of its own.');
ip('link set lo up');
ip('link add hub up type bridge');
ip(`address add ${HUB}/24 dev hub`);
const servers = await startServers({
  nats: ['-a', '0.0.0.0'],
  redis: ['--bind', '127.0.0.1', HUB, '--protected-mode', 'no'],
});
const rig = await Rig.open({ ...settings, servers });
try {
  const figures = await within(LIMIT_MS, trial(rig, servers));
  assert.ok(figures, 'The trial ran out of time.');
  console.log('Nothing was lost or altered.', figures);
} finally {
  for (const helper of helpers) helper.kill('SIGKILL');
  for (const { name } of hosts) if (ip('netns list').includes(name)) ip(`netns delete ${name}`);
  await Promise.all([rig.close(), servers.stop()]);
}
