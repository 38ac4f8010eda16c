import { WRAP_AT } from './table-layout.ts';

export const PAGE_STYLE = `
:root { --ink: #1a1a1a; --paper: #fff; --muted: #555; --link: #0072b2; --hover: #e3f1fa; --notice: #fff3d6; --rule: #ddd; --stripe: #f5f5f5 }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --ink: #e6e6e6; --paper: #161616; --muted: #b0b0b0; --link: #6cb8ee; --hover: #1d3546; --notice: #40330f; --rule: #444; --stripe: #222 }
  .chart svg { filter: invert(.914) hue-rotate(180deg) }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 1500px; margin: 0 auto; padding: 1rem min(1.5rem, 3vw) 4rem }
h1 { margin: .5rem 0 0 }
h2 { margin: 2rem 0 .5rem; border-bottom: 1px solid var(--rule) }
a { color: var(--link) }
header p { margin: .2rem 0 .6rem; color: var(--muted) }
header .warning { color: inherit; background: var(--notice); border-left: 4px solid #e69f00; padding: .5rem .8rem }
nav a, .files a { margin-right: .7rem }
h1, h2, h3, h4, nav, p, li, figcaption, summary { overflow-wrap: anywhere }
p, li, figcaption { max-width: 62rem }
li { margin: .25rem 0 }
summary { cursor: pointer; margin: .6rem 0 }
summary > :is(h2, h3, h4, h5) { display: inline; font-size: 1rem; border: 0 }
small { color: var(--muted) }
li > small { display: block }
ul { padding-left: 1.2rem }
ul:has(+ .chart) { display: inline-block; vertical-align: top; box-sizing: border-box; width: min(100%, 33rem); margin: .6rem 0; padding-right: min(1.5rem, 2vw) }
.more > summary { display: block; margin: 0 }
.more > summary::after { content: " show all"; color: var(--link); white-space: nowrap }
.more[open] > summary::after { content: "show fewer" }
.more[open] > summary > span { display: none }
figure { margin: 1rem 0 }
figcaption { color: var(--muted); font-size: .88rem; margin: .3rem 0 }
.chart { display: inline-block; vertical-align: top; max-width: 100%; margin-right: min(1.5rem, 2vw) }
.chart > div { overflow-x: auto }
.chart svg { display: block; max-width: 100%; min-width: var(--least); height: auto }
.chart text { pointer-events: none }
.chart path:is(:has(title), [aria-label]) { pointer-events: all }
.chart .chosen path { stroke: #1a1a1a; stroke-width: 3 }
td .chosen { background: var(--notice); font-weight: bold }
#tip { position: fixed; z-index: 3; width: max-content; max-width: min(26rem, 85vw); padding: .3rem .6rem; font-size: .82rem; white-space: pre-line; overflow-wrap: anywhere; pointer-events: none; color: var(--paper); background: var(--ink); border-radius: 4px }
#tip::first-line { font-weight: bold }
.chart figcaption { width: 0; min-width: 100% }
.scroll { overflow: auto; max-height: 85vh }
table { border-spacing: 0; font-size: .85rem; font-variant-numeric: tabular-nums; border-block: 2px solid var(--ink) }
th, td { padding: .15rem .35rem; text-align: right; white-space: nowrap; background: inherit }
th > *, td > div { display: inline-block; width: max-content; max-width: ${WRAP_AT.text}em; white-space: normal; overflow-wrap: anywhere }
th { vertical-align: bottom }
.text { text-align: left }
.text:not(:first-child) > div { max-width: min(30em, 70vw) }
tr > :first-child > * { max-width: min(22em, 32vw) }
.group { text-align: center }
.apart { border-left: 1px solid var(--rule) }
thead { position: sticky; top: 0; z-index: 2 }
thead tr:last-child th, tfoot td { border: 0 solid var(--ink); border-bottom-width: 1px }
tfoot td { border-width: 1px 0 0 }
.scrolled tr > :first-child { position: sticky; left: 0; z-index: 1; box-shadow: 1px 0 var(--rule) }
.covered { color: transparent }
tr { background: var(--paper) }
tbody tr:nth-child(even) { background: var(--stripe) }
tbody tr:hover { background: var(--hover) }
[data-shade=gain] { background: #0072b222 }
[data-shade=large-gain] { background: #0072b255 }
[data-shade=loss] { background: #d55e0022 }
[data-shade=large-loss] { background: #d55e0055 }
td a { color: inherit; text-decoration-color: var(--link) }
th button { border: 0; padding: 0; background: none; color: inherit; font: inherit; text-align: inherit; cursor: pointer }
[aria-sort=ascending] button::after { content: " \\25b4" }
[aria-sort=descending] button::after { content: " \\25be" }
pre { background: var(--stripe); padding: .8rem; overflow-x: auto; font-size: .82rem }
.on-paper { display: none }
@page { margin: 12mm }
@media print {
  body { font-size: 10pt; padding: 0 }
  nav, .files, #tip, .more > summary, .scroll:has(+ .on-paper) { display: none }
  details::details-content { content-visibility: visible }
  .on-paper { display: block }
  .scroll, .chart > div { overflow: visible; max-height: none }
  table { font-size: 8pt; margin-bottom: 1em }
  thead, .scrolled tr > :first-child { position: static }
  tfoot { display: table-row-group }
  th, td { padding: .1em .35em }
  th > * { max-width: ${WRAP_AT.number}em }
  .text > *, .text:not(:first-child) > div, tr > :first-child > * { max-width: ${WRAP_AT.text}em }
  .covered { color: inherit }
  ul:has(+ .chart) { display: block; width: auto }
  td a { text-decoration: none }
  .chart { margin: 1rem 0 }
  .chart svg { min-width: 0; max-height: 220mm }
  .prose td > div { width: auto; min-width: 7em; max-width: none !important }
  .chart, thead, tr { break-inside: avoid }
  h2, h3, h4, summary, .table figcaption { break-after: avoid }
  pre { white-space: pre-wrap }
}
`;

export const PAGE_SCRIPT = `
// Sorts a table by the column whose heading is pressed. Empty cells stay last.
document.addEventListener('click', ({ target }) => {
  const head = target.closest('th:has(button)');
  if (!head) return;
  const sign = head.ariaSort === 'ascending' ? -1 : 1;
  for (const other of head.parentNode.cells) other.ariaSort = null;
  head.ariaSort = sign > 0 ? 'ascending' : 'descending';
  const body = head.closest('table').tBodies[0];
  const keyOf = (row) => row.cells[head.cellIndex].dataset.value ?? row.cells[head.cellIndex].textContent;
  const order = (a, b) => a - b || a.localeCompare(b, 'en', { numeric: true });
  const rows = [...body.rows].map((row) => [keyOf(row), row]);
  rows.sort(([a], [b]) => (a === '') - (b === '') || sign * order(a, b));
  body.append(...rows.map(([, row]) => row));
});

// The names stay in view. A number that they cover in part is hidden, or 82.14 would read as 2.14.
document.addEventListener('scroll', ({ target }) => {
  if (!target.matches?.('.scroll')) return;
  target.classList.toggle('scrolled', target.scrollLeft > 0);
  const rows = [...target.querySelectorAll('tbody tr, tfoot tr')];
  if (rows.length === 0) return;
  const [name, ...boxes] = [...rows[0].cells].map((cell) => cell.getBoundingClientRect());
  const { right } = target.getBoundingClientRect();
  const covered = 1 + boxes.findIndex((box) => box.left + 5 < name.right && box.right > name.right && box.right < right);
  for (const cell of target.querySelectorAll('.covered')) cell.classList.remove('covered');
  if (covered > 0) for (const row of rows) row.cells[covered].classList.toggle('covered', !row.cells[covered].matches('.text'));
}, true);

// For browsers whose style sheets cannot open a folded section.
addEventListener('beforeprint', () => {
  const folded = [...document.querySelectorAll('details:not([open])')];
  for (const section of folded) section.open = true;
  addEventListener('afterprint', () => folded.forEach((section) => (section.open = false)), { once: true });
});
`;

/** Without it a browser shows a mark's title after a pause, and a link leads to a folded section. */
export const MARK_SCRIPT = `
const tip = document.getElementById('tip');
document.addEventListener('pointerover', ({ target, clientX, clientY }) => {
  const title = target.closest('path')?.querySelector('title');
  if (title) target.setAttribute('aria-label', title.textContent);
  title?.remove();
  tip.textContent = target.closest('path')?.getAttribute('aria-label');
  tip.hidden = !tip.textContent;
  tip.style.left = Math.max(0, Math.min(clientX + 12, document.documentElement.clientWidth - tip.offsetWidth - 4)) + 'px';
  tip.style.top = (clientY > tip.offsetHeight + 12 ? clientY - tip.offsetHeight - 12 : clientY + 16) + 'px';
});
addEventListener('scroll', () => (tip.hidden = true));

// Opens the section that an address names. A chosen selector stays marked in every table and figure.
function choose(hash) {
  const section = document.getElementById(hash.slice(1));
  if (!section) return;
  for (let part = section; part; part = part.parentElement) if (part.matches('details')) part.open = true;
  for (const link of document.querySelectorAll('main a')) link.classList.toggle('chosen', link.getAttribute('href') === hash);
  section.scrollIntoView();
}
document.addEventListener('click', ({ target }) => {
  const hash = target.closest('a[href^="#"]')?.getAttribute('href');
  // After the browser has noted where Back returns to.
  if (hash) setTimeout(choose, 0, hash);
});
choose(location.hash);
`;
