import winston from 'winston';
import { type Log, withoutRepeats } from '../shared/log.ts';
import { withoutCredentials } from '../shared/servers.ts';
import { withFlagNames } from './flag-names.ts';

export interface LogStyle {
  quiet?: boolean;
  /** For a service, whose lines are read later. */
  timestamps?: boolean;
}

/** Wipes a progress bar off the line; it draws itself again. */
const CLEAR_LINE = '\r\u001b[K';

/** All to standard error. `PROTOSIFT_LOG=json` gives a JSON object a line. */
export function createLog({ quiet = false, timestamps = false }: LogStyle = {}): Log {
  const { combine, json, printf, timestamp } = winston.format;
  const plain = printf(({ level, message, timestamp: time }) =>
    [
      process.stderr.isTTY ? CLEAR_LINE : '',
      timestamps ? `${time} ` : '',
      level === 'warn' ? 'warning: ' : '',
      message,
    ].join(''),
  );
  const logger = winston.createLogger({
    level: quiet ? 'warn' : 'info',
    format: combine(timestamp(), process.env.PROTOSIFT_LOG === 'json' ? json() : plain),
    transports: [new winston.transports.Console({ stderrLevels: ['info', 'warn'] })],
  });
  return withoutRepeats({
    info: (message) => logger.info(withoutCredentials(withFlagNames(message))),
    warn: (message) => logger.warn(withoutCredentials(withFlagNames(message))),
  });
}
