import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { importsOf } from '../../coordinator/fleet/npm-packages.ts';
import { bundledPackages, workerSources } from '../../scripts/code-hash.ts';

it('bundles every package that takes part in a result, with all that it needs', () => {
  const computing = globSync(['shared/{methods,numeric,data}/**/*.ts', 'shared/classifier-packages.ts']);
  const imported = computing.flatMap(importsOf).flatMap((name) => /^(@[\w-]+\/)?[\w-]+(?=\/|$)/.exec(name)?.[0] ?? []);
  const { dependencies, bundleDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(new Set(imported.filter((name) => name in dependencies))).toEqual(new Set(bundleDependencies));
  expect(bundledPackages()).toMatchObject({
    'node_modules/pure-rand': dependencies['pure-rand'],
    'node_modules/ml-cart': expect.any(String),
  });
});

it('hashes what a worker runs, and no more', async () => {
  const entryPoints = globSync(['worker/**/*.ts', 'shared/{plugins,queue,store}/*.ts']);
  const options = { bundle: true, splitting: true, format: 'esm', packages: 'external', platform: 'node' };
  const { metafile } = await build({ ...options, entryPoints, outdir: 'unused', write: false, metafile: true });
  const sources = workerSources(metafile);
  const needed = ['shared/methods/selectors/enn.ts', 'worker/plugins/python.ts', 'shared/plugins/python/bridge.py'];
  expect(sources).toEqual(expect.arrayContaining(needed));
  expect(sources.filter((path) => /^(cli|api|coordinator)\/|methods\/checks\/|journal/.test(path))).toEqual([]);
});
