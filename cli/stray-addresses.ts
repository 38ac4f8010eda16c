import type { Command } from 'commander';
import { InputError } from '../shared/errors.ts';

/** With a server's scheme, with credentials after any scheme, or `user:password@host` and `token@host:port` alone. */
const ADDRESS = /^\W*(nats|tls|rediss?):\/|:\/\/.*@|^[\w.-]*:[^\\].*@[\w.-]+(:\d+)?$|^[^/\\]+@[\w.-]+:\d+$/is;

/** Commander's errors repeat what was typed: here they lose an unknown option's value, and any address. */
export function withoutTypedSecrets(message: string, typed: readonly string[]): string {
  const valueIn = (argument: string): string => argument.replace(/^-[\w-]*=|^-[\w-]*?(?=(nats|tls|rediss?):)/, '');
  return typed
    .map(valueIn)
    .filter((value) => ADDRESS.test(value))
    .reduce(
      (text, address) => text.replaceAll(address, '***'),
      message.replace(/(unknown option '-[\w-]*)[^\w'-].*'(?=\n|$)/s, "$1'"),
    );
}

/** An address in the wrong place would end up in an error, or in the name of a folder. */
export function refuseStrayAddress(command: Command): void {
  // A host may be written me@node1:2222.
  const others = Object.entries(command.opts()).filter(([name]) => !['nats', 'redis', 'ssh'].includes(name));
  const values = [...command.args, ...others.flatMap(([, value]) => value)];
  if (values.some((value) => ADDRESS.test(String(value)))) {
    throw new InputError("a server's address belongs right after --nats or --redis; one stands elsewhere");
  }
}
