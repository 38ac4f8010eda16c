import { relative } from 'node:path';
import type { Check } from '../shared/methods/checks/check.ts';
import { classifierChecks } from '../shared/methods/checks/classifier-checks.ts';
import { selectorChecks } from '../shared/methods/checks/selector-checks.ts';
import { languageOf, withFinder } from '../shared/plugins/finder.ts';
import { type Role, titleOf } from '../shared/plugins/plugin.ts';
import { pluginMethod } from './plugin-method.ts';

export interface CheckOptions {
  as?: Role;
  set?: string[];
  python?: string;
}

/** No plug-in could fail these: it gets copies, and is not called on a single class. */
const NOT_ITS_CONCERN = ['leaves its input untouched', 'handles one class'];

async function usualRole(target: string, python?: string): Promise<Role> {
  const offered = await withFinder(python, (finder) =>
    finder.all({ language: languageOf(target), target, folder: '.' }),
  );
  const able = offered.filter(({ roles }) => roles.selector || roles.classifier);
  const isClassifier = able.length > 0 && able.every(({ name, roles }) => name === 'classify' || !roles.selector);
  return isClassifier ? 'classifier' : 'selector';
}

/** Prints a line for each check of the common suite, and says whether all passed. */
export async function checkPlugin(target: string, options: CheckOptions): Promise<boolean> {
  const role = options.as ?? (await usualRole(target, options.python));
  const { selector, classifier, params, local } = await pluginMethod(target, role, options);
  const covered = [
    ...local.files.map(({ path }) => relative('.', path)),
    ...Object.entries(local.environment).map((entry) => entry.join(' ')),
  ];
  console.log(`${role} ${titleOf(local)}, hash ${local.version} (${covered.join(', ')})`);

  // A check keeps only an error's message, and its author wants the traceback.
  let traceback: string | undefined;
  const noted = async <Result>(result: Result | Promise<Result>): Promise<Result> =>
    Promise.resolve(result).catch((error: Error) => {
      traceback = error.stack;
      throw error;
    });
  const suite: Check[] =
    role === 'selector'
      ? selectorChecks({ ...selector, select: (...given) => noted(selector.select(...given)) }, params)
      : classifierChecks({ ...classifier, predict: (...given) => noted(classifier.predict(...given)) }, [params]);
  const checks = suite.filter(({ name }) => !NOT_ITS_CONCERN.includes(name));

  const shown = new Set<string>();
  let failures = 0;
  for (const { name, run } of checks) {
    traceback = undefined;
    const fault = await run();
    console.log(`${fault ? 'FAIL' : 'ok  '}  ${name}`);
    if (!fault) continue;
    failures++;
    const detail = traceback ?? fault;
    console.log((shown.has(detail) ? 'as above' : detail).replace(/^/gm, '        '));
    shown.add(detail);
  }
  console.log(
    failures === 0 ? `All ${checks.length} checks passed.` : `${failures} of ${checks.length} checks failed.`,
  );
  return failures === 0;
}
