import { classifierChecks } from '../shared/methods/checks/classifier-checks.ts';
import { selectorChecks } from '../shared/methods/checks/selector-checks.ts';
import type { Classifier } from '../shared/methods/classifiers/classifier.ts';
import type { Params } from '../shared/methods/parameters.ts';
import { budgetFor } from '../shared/methods/selectors/budget.ts';
import { outputOf, type Selector } from '../shared/methods/selectors/selector.ts';
import type { Role } from '../shared/plugins/plugin.ts';
import { namedPlugins } from './options/plugins.ts';

/** No plug-in could fail these: it gets copies, and is not called on a single class. */
const NOT_ITS_CONCERN = ['leaves its input untouched', 'handles one class'];
/** For a ranking that was given none. */
const USUAL_BUDGET = { keep: 0.5 };

/** A selector, unless it is named `classify` or can only be a classifier. */
export async function usualRole(target: string, python?: string): Promise<Role> {
  const able = (await namedPlugins([target], python)).filter(({ roles }) => roles.selector || roles.classifier);
  const isClassifier = able.every(
    ({ name, roles }) => name === 'classify' || roles.classifier?.scores || !roles.selector,
  );
  return able.length > 0 && isClassifier ? 'classifier' : 'selector';
}

/** Runs the checks that every built-in method passes. A fault holds the plug-in's traceback, where there is one. */
export async function* checkMethod(
  { selector, classifier, params }: { selector: Selector; classifier: Classifier; params: Params },
  role: Role,
): AsyncGenerator<{ name: string; fault?: string }> {
  // A check keeps only an error's message.
  let traceback: string | undefined;
  const noted = <Result>(result: Result | Promise<Result>): Promise<Result> =>
    Promise.resolve(result).catch((error: Error) => {
      traceback = error.stack;
      throw error;
    });
  const select: Selector['select'] = async (train, ...rest) => {
    const answer = await noted(selector.select(train, ...rest));
    const lacksBudget = 'cut' in answer && outputOf(selector, params) !== 'ranking';
    return lacksBudget ? answer.cut(budgetFor(train, USUAL_BUDGET)) : answer;
  };
  const checks =
    role === 'selector'
      ? selectorChecks({ ...selector, select }, params)
      : classifierChecks({ ...classifier, predict: (...given) => noted(classifier.predict(...given)) }, [params]);

  for (const { name, run } of checks) {
    if (NOT_ITS_CONCERN.includes(name)) continue;
    traceback = undefined;
    const fault = await run();
    yield { name, fault: fault && (traceback ?? fault) };
  }
}
