/** A plug-in's own fault. Its stack is the plug-in's traceback, and holds none of our frames. */
export class PluginError extends Error {
  override name = 'PluginError';
  readonly kind: 'error' | 'timeout' | 'crash';

  constructor(message: string, traceback = message, kind: PluginError['kind'] = 'error') {
    super(message);
    this.kind = kind;
    this.stack = traceback;
  }
}
