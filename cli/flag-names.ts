import type { Command } from 'commander';

const flags = new Map<string, string>();

/** Messages may then speak of these commands' flags. */
export function learnFlags(commands: readonly Command[]): void {
  for (const option of commands.flatMap(({ options }) => options)) {
    if (option.long && !option.negate) flags.set(option.attributeName(), option.long);
  }
}

/** Messages name an option as the library does, in backticks. Here `dataDir` is --data-dir, and `out: x` is --out x. */
export function withFlagNames(message: string): string {
  const header = flags.has('header') ? 'give --header or --no-header' : '$&';
  return message
    .replace('set `header` to true or false', header)
    .replace(/`(\w+)(?::( [^`]+))?`/g, (whole, name, value = '') =>
      flags.has(name) ? flags.get(name) + value : whole,
    );
}
