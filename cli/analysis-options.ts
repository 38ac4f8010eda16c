import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Setting } from '../shared/study/analysis-settings.ts';

function probability(text: string): number {
  if (Number(text) > 0 && Number(text) < 1) return Number(text);
  throw new InvalidArgumentError('It must be above 0 and below 1.');
}

export function withAnalysisOptions(command: Command, settings: Record<string, Setting>): Command {
  for (const [key, setting] of Object.entries(settings)) {
    const flag = key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    const option = new Option(`--${flag} <${setting.kind === 'probability' ? 'level' : 'name'}>`, setting.about);
    if (setting.kind === 'choice') option.choices(setting.choices);
    if (setting.kind === 'probability') option.argParser(probability);
    command.addOption(option);
  }
  return command;
}
