import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

const pages = globSync(['*.md', 'docs/**/*.md']);
const proseOf = (page) => readFileSync(page, 'utf8').replace(/^```.*?^```/gms, '');

/** As GitHub makes them from headings. */
function anchorsOf(page) {
  const headings = [...proseOf(page).matchAll(/^#+ (.*)/gm)];
  return headings.map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

const links = pages.flatMap((page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  })),
);

test('every link leads to a file, and every anchor to a heading', () => {
  const isDead = ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  expect(links.filter(isDead)).toEqual([]);
});

test('the README lists every page, and every picture is shown', () => {
  const targetsOf = (some) => new Set(some.map(({ target }) => target));
  const [listed, shown] = [targetsOf(links.filter(({ page }) => page === 'README.md')), targetsOf(links)];
  expect(globSync('docs/**/*.md').filter((page) => !listed.has(page))).toEqual([]);
  expect(globSync('docs/figures/*').filter((picture) => !shown.has(picture))).toEqual([]);
});

test('every page that the code names exists', () => {
  const sources = globSync([
    '{api,cli,coordinator,worker,shared,scripts,python,test}/**/*.{ts,py,toml,yaml,sh}',
    'deploy/**',
  ]);
  const named = sources.flatMap((file) => readFileSync(file, 'utf8').match(/docs\/[\w/-]+\.md/g) ?? []);
  expect(named.length).toBeGreaterThan(0);
  expect(named.filter((page) => !existsSync(page))).toEqual([]);
});
