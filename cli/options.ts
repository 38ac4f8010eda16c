import { InvalidArgumentError, Option } from 'commander';
import { SECONDS, THREADS } from '../api/options/limits.ts';
import { InputError } from '../shared/errors.ts';
import { COPY_RULES } from '../shared/study/manifest.ts';
import { DEFAULT_PLAN_SETTINGS } from '../shared/study/tasks.ts';

export function wholeNumber(min: number, max = 0xffffffff): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export function positiveNumber(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function splitSetting(setting: string): [name: string, text: string] {
  const [, name, text] = /^\s*(.+?)\s*=\s*(.+)$/.exec(setting) ?? [];
  if (!name) throw new InputError(`--set takes name=value, as in k=3, not ${JSON.stringify(setting)}`);
  return [name, text];
}

export function dataDirOption(): Option {
  return new Option('--data-dir <dir>', 'where catalogue datasets are looked up first').env('PROTOSIFT_DATA_DIR');
}

export function seconds(text: string): number {
  if (Number(text) >= SECONDS.min && Number(text) <= SECONDS.max) return Number(text);
  throw new InvalidArgumentError(`It must be a number of seconds from ${SECONDS.min} to ${SECONDS.max}.`);
}

export function threadsOption(): Option {
  return new Option('--threads <n>', 'how many threads compute (default: one a core)').argParser(
    wholeNumber(THREADS.min, THREADS.max),
  );
}

export function copiesOption(): Option {
  return new Option('--copies <rule>', 'whether copied rows share a fold').choices(COPY_RULES).default('together');
}

export function timeoutOption(): Option {
  const about = `a result that takes longer fails (default: ${DEFAULT_PLAN_SETTINGS.timeoutSeconds} for plug-ins, and no limit for built-in methods)`;
  return new Option('--timeout <seconds>', about).argParser(seconds);
}

export function pythonOption(): Option {
  return new Option('--python <path>', 'the interpreter for Python plug-ins (default: python3)').env(
    'PROTOSIFT_PYTHON',
  );
}

export function pluginOption(): Option {
  const about = 'a plug-in that may run here, or a study file for all of its plug-ins; may be repeated';
  return new Option('--plugin <path>', about).argParser(collect);
}

export const LOOPBACK = '127.0.0.1';
export const DASHBOARD_PORT = 7070;
export const portNumber = wholeNumber(0, 65_535);
