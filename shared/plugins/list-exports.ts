import { spawnSync } from 'node:child_process';
import { type ExportsReply, importModule, stackInPlugin } from './javascript-module.ts';
import { Recorder } from './recorder.ts';

// A program of its own: it loads one module and tells its parent which functions that exports, and what it read.

async function listExports(file: string): Promise<ExportsReply> {
  const recorder = new Recorder();
  recorder.start();
  try {
    const exported = await importModule(file);
    const functions = Object.entries(exported).flatMap(([name, value]) =>
      typeof value === 'function' ? { name, returns: 'returns' in value ? String(value.returns) : undefined } : [],
    );
    return { functions, usage: recorder.stop() };
  } catch (error) {
    // Only Node's own check says on which line a module's syntax is wrong.
    const isSyntax = error instanceof SyntaxError && file.endsWith('js');
    const located = isSyntax && spawnSync(process.execPath, ['--check', file], { encoding: 'utf8' }).stderr;
    return { error: located ? located.replace(/\n\s+at [\s\S]*/, '') : stackInPlugin(error) };
  }
}

process.send?.(await listExports(process.argv[2]), () => process.exit());
