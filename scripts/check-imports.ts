// Part of the linter: no two files or folders of the source import each other, even by way of others.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';

const imports = globSync('{cli,api,coordinator,worker,shared}/**/*.ts').flatMap((file) =>
  [...readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\.[^']+\.ts)'/g)].map(([, target]) => [
    file,
    posix.join(posix.dirname(file), target),
  ]),
);

function cycleIn(edges: string[][]): string[] | undefined {
  const cleared = new Set<string>();
  const follow = (node: string, path: string[]): string[] | undefined => {
    if (path.includes(node)) return [...path.slice(path.indexOf(node)), node];
    if (cleared.has(node)) return undefined;
    cleared.add(node);
    for (const [from, to] of edges) {
      const cycle = from === node && to !== node ? follow(to, [...path, node]) : undefined;
      if (cycle) return cycle;
    }
    return undefined;
  };
  return edges.map(([from]) => follow(from, [])).find(Boolean);
}

const cycle = cycleIn(imports) ?? cycleIn(imports.map((edge) => edge.map(posix.dirname)));
if (cycle) {
  console.error(`These import each other: ${cycle.join(' > ')}`);
  process.exitCode = 1;
}
