import { SingleBar } from 'cli-progress';

export interface Progress {
  update(fraction: number, detail?: string): void;
  stop(): void;
}

const PLAIN_LINE_MS = 5_000;
const SAVE_CURSOR = '\u001b7';

function terminalBar(label: string): Progress {
  const bar = new SingleBar({
    // Users' text goes in as values, where the library does not look for placeholders.
    format: '{label} {bar} {percentage}% {detail}',
    barCompleteChar: '█',
    barIncompleteChar: '░',
    barsize: 24,
    clearOnComplete: true,
    linewrap: true,
  });
  bar.start(1, 0, { label, detail: '' });
  return {
    update: (fraction, detail = '') => bar.update(fraction, { detail }),
    stop() {
      // The library goes back to the saved place, from where later text would overwrite what was logged meanwhile.
      process.stderr.write(SAVE_CURSOR);
      bar.stop();
    },
  };
}

function plainLines(label: string): Progress {
  let printedAt = Date.now();
  return {
    update(fraction, detail = '') {
      if (Date.now() - printedAt < PLAIN_LINE_MS) return;
      printedAt = Date.now();
      console.error(`${label}: ${Math.floor(100 * fraction)}% ${detail}`.trimEnd());
    },
    stop() {},
  };
}

/** A bar on a terminal, and a line now and then elsewhere; both on standard error. */
export function createProgress(label: string): Progress {
  return process.stderr.isTTY ? terminalBar(label) : plainLines(label);
}
