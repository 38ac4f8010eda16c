import { relative } from 'node:path';
import { checkMethod, usualRole } from '../api/check-plugin.ts';
import { type LocalPlugin, type Role, titleOf } from '../shared/plugins/plugin.ts';
import { pluginMethod } from './plugin-method.ts';

export interface CheckOptions {
  as?: Role;
  set?: string[];
  python?: string;
}

function describe(local: LocalPlugin, role: Role): string {
  const covered = [
    // An npm package stands for its files.
    ...new Set(local.files.map(({ path }) => relative('.', path).replace(/(node_modules\/(@[^/]+\/)?[^/]+).*/, '$1'))),
    ...Object.entries(local.environment).map((entry) => entry.join(' ')),
  ];
  const scores = local.roles[role]?.scores;
  return `${role} ${titleOf(local)}${scores ? ` with ${scores}` : ''}, hash ${local.version} (${covered.join(', ')})`;
}

/** Prints a line for each check of the common suite, and says whether all passed. */
export async function checkPlugin(target: string, options: CheckOptions): Promise<boolean> {
  const role = options.as ?? (await usualRole(target, options.python));
  const method = await pluginMethod(target, role, options);
  console.log(describe(method.local, role));

  const faults: string[] = [];
  let checks = 0;
  for await (const { name, fault } of checkMethod(method, role)) {
    checks++;
    console.log(`${fault ? 'FAIL' : 'ok  '}  ${name}`);
    if (!fault) continue;
    console.log((faults.includes(fault) ? 'as above' : fault).replace(/^/gm, '        '));
    faults.push(fault);
  }
  console.log(faults.length === 0 ? `All ${checks} checks passed.` : `${faults.length} of ${checks} checks failed.`);
  return faults.length === 0;
}
