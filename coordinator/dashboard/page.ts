import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { PAGE_SCRIPT, PAGE_STYLE } from '../report/page-assets.ts';

const STYLE = `
:root { --trouble: light-dark(#a33d00, #ffab70) }
#notice { position: sticky; top: 0; z-index: 3; max-width: none; font-weight: bold }
#notice, .stalled { margin: .3rem 0; background: var(--notice); border-left: 4px solid #e69f00; padding: .3rem .8rem }
#runs { max-height: 40vh; overflow-y: auto; margin-top: .5rem; border-block: 1px solid var(--rule) }
.run { display: grid; grid-template-columns: minmax(8rem, 18rem) 10rem 13rem 1fr; gap: 0 1rem; align-items: center; padding: .35rem .5rem }
.run[aria-current] { background: var(--hover) }
.run a { justify-self: start; overflow-wrap: anywhere }
.run small { color: var(--muted); overflow-wrap: anywhere }
.run small, .run .stalled { grid-column: 1 / -1; max-width: none }
.run .bar { display: grid; grid-template-columns: 1fr 2.8rem; gap: .4rem; align-items: center; font-variant-numeric: tabular-nums }
.run progress { width: 100%; accent-color: var(--link) }
.run.troubled .state { color: var(--trouble); font-weight: bold }
.run.troubled progress { accent-color: var(--trouble) }
#failures summary h3 { font-size: inherit; font-weight: normal }
#failures pre { white-space: pre-wrap; overflow-wrap: anywhere }
main.out-of-date { opacity: .55 }
@media (max-width: 950px) {
  .run { grid-template-columns: 1fr auto }
  .run .bar, .run .counts { grid-column: 1 / -1 }
}
`;

const SCRIPT = `
const shown = {};
const notice = document.getElementById('notice');
const page = Math.random().toString(36);
let run = new URLSearchParams(location.search).get('run') ?? '';

// Only what differs is changed, so that focus, selection and what the reader has opened, sorted or scrolled to all stay.
function change(panel, html) {
  const sorted = [...panel.querySelectorAll('[aria-sort]')].map((head) => [head, head.ariaSort]);
  const callbacks = { beforeAttributeUpdated: (name) => name !== 'open' };
  Idiomorph.morph(panel, html, { morphStyle: 'innerHTML', callbacks });
  for (const [head, order] of sorted) for (let presses = 0; presses < 2 && head.ariaSort !== order; presses++) head.click();
  for (const table of panel.querySelectorAll('.scroll')) table.dispatchEvent(new Event('scroll'));
}

async function nextUpdate() {
  try {
    const response = await fetch('panels.json?' + new URLSearchParams({ run, page }), { signal: AbortSignal.timeout(15000) });
    return await response.json();
  } catch {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return { notice: 'protosift does not answer. This page is out of date.' };
  }
}

async function follow() {
  for (;;) {
    const { chosen, panels, notice: text = '', isLast } = await nextUpdate();
    const isFirst = !shown.runs;
    // The page stays with its run when that ends, or another takes its name.
    run = chosen ?? run;
    for (const [id, html] of Object.entries(panels ?? {})) {
      if (shown[id] !== html) change(document.getElementById(id), (shown[id] = html));
    }
    if (isFirst) document.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
    if (notice.textContent !== text) notice.textContent = text;
    notice.hidden = !text;
    document.querySelector('main').classList.toggle('out-of-date', !panels && !!text);
    if (isLast) return document.querySelector('.run a').removeAttribute('href');
  }
}
follow();
`;

export function dashboardPage(): string {
  const morph = readFileSync(createRequire(import.meta.url).resolve('idiomorph/dist/idiomorph.min.js'), 'utf8');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>protosift</title>
<style>${PAGE_STYLE}${STYLE}</style>
<h1>protosift</h1><p id="notice" role="alert" hidden></p>
<main><div id="count"></div><div id="runs"><p>Starting.</p></div><div id="outputs"></div><div id="failures"></div><div id="ranks"></div><div id="workers"></div></main>
<script>${morph};${PAGE_SCRIPT}${SCRIPT}</script>
</html>
`;
}
