import { OperationError } from '../errors.ts';

/** A reason why this worker cannot give a right result, though another might. It is never stored as a failure. */
export class WorkerFault extends OperationError {
  /** The version of the plug-in that it concerns; without one, it concerns every run. */
  readonly plugin?: string;

  constructor(message: string, plugin?: string) {
    super(message);
    this.plugin = plugin;
  }
}
