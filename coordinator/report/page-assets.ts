export const PAGE_STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff; max-width: 1500px; margin: 0 auto; padding: 1rem 1.5rem 4rem }
h1 { margin: .5rem 0 0; overflow-wrap: anywhere }
h2 { margin: 2rem 0 .5rem; border-bottom: 1px solid #ddd }
header p { margin: .2rem 0 .6rem; color: #555 }
header .warning { color: inherit; background: #fff3d6; border-left: 4px solid #e69f00; padding: .5rem .8rem }
nav a { margin-right: .9rem; color: #0072b2; white-space: nowrap }
p, li, figcaption { max-width: 62rem; overflow-wrap: anywhere }
li { margin: .25rem 0 }
summary { cursor: pointer; margin: .6rem 0 }
summary > * { display: inline; font-size: 1rem; border: 0 }
details details { margin-left: 1rem }
figure { margin: 1rem 0 }
figcaption { color: #555; font-size: .88rem; margin: .3rem 0 }
.chart { display: inline-block; vertical-align: top; max-width: 100%; margin-right: 1.5rem }
.chart svg { max-width: 100%; height: auto }
.chart figcaption { width: 0; min-width: 100% }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: .85rem; font-variant-numeric: tabular-nums; border-block: 2px solid #333 }
th, td { padding: .15rem .35rem; text-align: right; white-space: nowrap }
thead { border-bottom: 1px solid #333 }
.text { text-align: left }
.group { text-align: center }
.apart { border-left: 1px solid #ddd }
td:first-child { position: sticky; left: 0; background: inherit }
td.text:last-child { white-space: normal; overflow-wrap: break-word }
tbody tr { background: #fff }
tbody tr:nth-child(even) { background: #f5f5f5 }
tbody tr:hover { background: #e3f1fa }
th button { all: unset; cursor: pointer }
th button:focus-visible { outline: 2px solid #0072b2 }
[aria-sort=ascending] button::after { content: " \\25b4" }
[aria-sort=descending] button::after { content: " \\25be" }
pre { background: #f5f5f5; padding: .8rem; overflow-x: auto; font-size: .82rem }
@media print { nav { display: none } figure { break-inside: avoid } }
`;

/** Sorts a table by the column whose heading is pressed. Empty cells stay last. */
export const PAGE_SCRIPT = `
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
`;
