import { type Command, Option } from 'commander';
import { refuseStrayAddress } from './stray-addresses.ts';

const SERVER_OPTIONS = ['nats', 'redis', 'tlsCa', 'tlsCert', 'tlsKey'] as const;

/** A run's own workers come before the environment's servers, and those before the cluster that is up. */
async function chooseCluster(command: Command): Promise<void> {
  const { nats, redis, local, ssh, slurm } = command.opts();
  if (ssh || slurm) {
    const inherited = SERVER_OPTIONS.filter((name) => command.getOptionValueSource(name) === 'env');
    for (const name of inherited) command.setOptionValue(name, undefined);
  } else if (!(nats || redis || local)) {
    const addresses = (await import('../api/cluster/fleet-finding.ts')).addressesOfOwnCluster();
    if (addresses) for (const name of SERVER_OPTIONS) command.setOptionValue(name, addresses[name]);
  }
}

export function addServerOptions(command: Command): Command {
  const options = [
    ['--nats <url>', 'nats://user:password@host:4222, nats://token@host, or tls://...', 'PROTOSIFT_NATS'],
    ['--redis <url>', 'redis://user:password@host:6379, or rediss://... for TLS', 'PROTOSIFT_REDIS'],
    ['--tls-ca <file>', "the authority that signed the servers' certificates", 'PROTOSIFT_TLS_CA'],
    ['--tls-cert <file>', 'a client certificate, for servers that ask for one', 'PROTOSIFT_TLS_CERT'],
    ['--tls-key <file>', 'the key of the client certificate', 'PROTOSIFT_TLS_KEY'],
  ];
  for (const [flags, about, variable] of options) command.addOption(new Option(flags, about).env(variable));
  return command.hook('preAction', refuseStrayAddress).hook('preAction', chooseCluster);
}
