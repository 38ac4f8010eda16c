import { PAGE_SCRIPT, PAGE_STYLE } from '../report/page-assets.ts';

const STYLE = `
.run { display: grid; grid-template-columns: minmax(8rem, 18rem) 10rem 13rem 1fr; gap: 0 1rem; align-items: center; padding: .35rem .5rem }
.run[aria-current] { background: #e3f1fa }
.run a { color: #0072b2; overflow-wrap: anywhere }
.run small { display: block; color: #555 }
.run .bar { display: grid; grid-template-columns: 1fr 2.8rem; gap: .4rem; align-items: center; font-variant-numeric: tabular-nums }
.run progress { width: 100%; accent-color: #0072b2 }
.run.troubled .state { color: #a33d00; font-weight: bold }
.run.troubled progress { accent-color: #a33d00 }
.run .stalled { grid-column: 1 / -1; margin: .3rem 0; max-width: none; background: #fff3d6; border-left: 4px solid #e69f00; padding: .3rem .8rem }
#failures summary h3 { font-size: inherit; font-weight: normal; overflow-wrap: anywhere }
#failures pre { white-space: pre-wrap; overflow-wrap: anywhere }
h2 { overflow-wrap: anywhere }
header:has(#notice:not([hidden])) + main { opacity: .55 }
@media (max-width: 950px) {
  .run { grid-template-columns: 1fr auto }
  .run .bar, .run .counts { grid-column: 1 / -1 }
}
`;

const SCRIPT = `
const shown = {};
const notice = document.getElementById('notice');
let run = new URLSearchParams(location.search).get('run') ?? '';

// What the reader has opened, sorted or scrolled to outlasts the update.
function replace(panel, html) {
  const all = (selector) => [...panel.querySelectorAll(selector)];
  const opened = all('details[open] pre').map((pre) => pre.textContent);
  const sorted = panel.querySelector('[aria-sort]');
  const sortedPlace = all('th:has(button)').indexOf(sorted);
  const scrolled = panel.querySelector('.scroll')?.scrollLeft;
  panel.innerHTML = html;
  for (const pre of all('details pre')) pre.parentNode.open = opened.includes(pre.textContent);
  const head = all('th:has(button)')[sortedPlace];
  while (head && head.ariaSort !== sorted.ariaSort) head.click();
  panel.querySelector('.scroll')?.scrollTo(scrolled, 0);
}

async function refresh() {
  try {
    const response = await fetch('panels.json?run=' + encodeURIComponent(run), { signal: AbortSignal.timeout(15000) });
    if (!response.ok) throw new Error(await response.text());
    const { chosen = '', panels } = await response.json();
    // The page stays with its run when that ends.
    run = chosen;
    for (const [id, html] of Object.entries(panels)) {
      if (shown[id] !== html) replace(document.getElementById(id), (shown[id] = html));
    }
    notice.hidden = true;
  } catch (error) {
    const cause = error.name === 'Error' ? error.message : 'protosift does not answer. If its run has ended, see report.html.';
    notice.textContent = 'This page is out of date: ' + cause;
    notice.hidden = false;
  }
  setTimeout(refresh, document.hidden ? 10000 : 1000);
}
refresh();
`;

export const DASHBOARD_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>protosift</title>
<style>${PAGE_STYLE}${STYLE}</style>
<header><h1>protosift</h1><p id="notice" class="warning" role="alert" hidden></p></header>
<main><div id="runs"></div><div id="failures"></div><div id="ranks"></div><div id="workers"></div></main>
<script>${PAGE_SCRIPT}${SCRIPT}</script>
</html>
`;
