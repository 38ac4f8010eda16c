import { posix } from 'node:path';
import { type Block, type Cell, cellOf, columnGroups, flatten, type Page, type TextTable } from './document.ts';
import { type Drawing, FONT_SIZE, outerSize } from './figures/drawing.ts';
import { escapeHtml, printable } from './figures/markup.ts';
import { svgOf } from './figures/svg.ts';
import { MARK_SCRIPT, PAGE_SCRIPT, PAGE_STYLE } from './page-assets.ts';
import { printPanels } from './table-layout.ts';

/** A4 within its margins is 66 ems of 8 pt. The rest allows for a wide font. */
const PAPER_EMS = 57;
/** In pixels. */
const SMALLEST_TEXT = 8.25;

/** What a block needs of a page that stands beside the other outputs, and may be printed. */
interface FilePage {
  /** Of its sections. */
  ids: ReadonlySet<string>;
}

function phrase({ text, full, bold, link }: Cell, page?: FilePage): string {
  const content = bold ? `<b>${escapeHtml(text)}</b>` : escapeHtml(text);
  if (full) return `<details class="more"><summary><span>${content}</span></summary>${escapeHtml(full)}</details>`;
  return link && page?.ids.has(link) ? `<a href="#${link}">${content}</a>` : content;
}

function tableElement({ columns, rows, footer }: TextTable, page?: FilePage): string {
  const classes = columns.map(({ isText, group }, index) => {
    const names = [isText && 'text', index > 0 && group !== columns[index - 1].group && 'apart'].filter(Boolean);
    return names.length > 0 ? ` class="${names.join(' ')}"` : '';
  });
  const groups = columnGroups(columns).map(
    ({ title, span }) =>
      `<th colspan="${span}"${title && ' class="group apart"'}><span>${escapeHtml(title)}</span></th>`,
  );
  const heads = columns.map(
    ({ title }, index) => `<th scope="col"${classes[index]}>${title && `<button>${escapeHtml(title)}</button>`}</th>`,
  );
  // A cell needs no end tag, and a large page has a hundred thousand.
  const cell = (content: Cell, index: number) => {
    const { text, value, shade } = content;
    const data = `${value === undefined ? '' : ` data-value="${value}"`}${shade ? ` data-shade="${shade}"` : ''}`;
    const html = phrase(content, page);
    return `<td${classes[index]}${data}>${columns[index].isText && text.length > 8 ? `<div>${html}</div>` : html}`;
  };
  const line = (row: (string | Cell)[]) => `<tr>${row.map(cellOf).map(cell).join('')}</tr>`;
  const head = [groups, heads].filter((row) => row.length > 0).map((row) => `<tr>${row.join('')}</tr>`);
  return `<table>
<thead>${head.join('')}</thead><tbody>${rows.map(line).join('\n')}</tbody>${footer ? `<tfoot>${line(footer)}</tfoot>` : ''}</table>`;
}

/** On a narrow screen a figure shrinks to this, and then scrolls. */
function leastWidth(drawing: Drawing): number {
  const smallest = drawing.texts.reduce((least, { size = FONT_SIZE }) => Math.min(least, size), FONT_SIZE);
  return Math.ceil((outerSize(drawing).width * SMALLEST_TEXT) / smallest);
}

function fileLinks(paths: string[] = []): string {
  const links = paths.map((path, index) => {
    const { dir, name, ext } = posix.parse(path);
    const isTwin = paths[index - 1]?.startsWith(`${dir}/${name}.`);
    return `<a href="${escapeHtml(encodeURI(path))}">${escapeHtml(isTwin ? ext : path)}</a>`;
  });
  return links.length > 0 ? ` <span class="files">${links.join(' ')}</span>` : '';
}

/** Within a `page`, it links to files and sections, and a wide table is also split for paper. */
export function htmlBlock(block: Block, level: number, page?: FilePage): string {
  if (typeof block === 'string') return `<p>${escapeHtml(block)}</p>`;
  const captionOf = ({ caption, files }: Pick<TextTable, 'caption' | 'files'>) =>
    `<figcaption>${escapeHtml(caption)}${page ? fileLinks(files) : ''}</figcaption>`;
  const aside = (text?: string) => (text ? ` <small>${escapeHtml(text)}</small>` : '');
  switch (block.kind) {
    case 'table': {
      // On paper, a table of words alone wraps to fit.
      const isProse = block.columns.every(({ isText }) => isText);
      const panels = (page && !isProse ? printPanels(block, PAPER_EMS) : []).filter((panel) => panel !== block);
      const onPaper = panels.map((panel) => tableElement(panel)).join('');
      return `<figure class="table${isProse ? ' prose' : ''}">${captionOf(block)}<div class="scroll">${tableElement(block, page)}</div>${onPaper && `<div class="on-paper">${onPaper}</div>`}</figure>`;
    }
    case 'list':
      return `<ul>${block.items.map((item) => `<li>${phrase(item)}${aside(item.scope)}</li>`).join('\n')}</ul>`;
    case 'code':
      return `<pre>${escapeHtml(block.text)}</pre>`;
    case 'files':
      return `<p>${fileLinks(block.paths)}</p>`;
    case 'figure':
      return `<figure class="chart"><div style="--least: ${leastWidth(block.drawing)}px">${svgOf(block.drawing, page?.ids)}</div>${captionOf(block)}</figure>`;
    case 'section': {
      const heading = `<h${level}>${escapeHtml(block.title)}</h${level}>${aside(block.summary)}`;
      const body = block.blocks.map((inner) => htmlBlock(inner, level + 1, page)).join('\n');
      const anchor = block.id ? ` id="${block.id}"` : '';
      return block.folded
        ? `<details${anchor}><summary>${heading}</summary>\n${body}</details>`
        : `<section${anchor}>${heading}\n${body}</section>`;
    }
  }
}

/** One file that loads nothing. */
export function htmlPage({ title, subtitle, warning, sections }: Page): string {
  const ids = new Set(flatten(sections).flatMap((block) => (block.kind === 'section' && block.id) || []));
  const links = sections.map((section, index) => `<a href="#part-${index}">${escapeHtml(section.title)}</a>`);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>${escapeHtml(printable(title))}${warning && ' (partial)'}</title>
<style>${PAGE_STYLE}</style>
<header><h1>${escapeHtml(title)}</h1><p>${escapeHtml(subtitle)}</p>
${warning && `<p class="warning" role="alert">${escapeHtml(warning)}</p>`}
<nav>${links.join(' ')}</nav></header>
<main>
${sections.map((section, index) => htmlBlock({ ...section, id: `part-${index}` }, 2, { ids })).join('\n')}
</main>
<div id="tip" role="tooltip" hidden></div>
<script>${PAGE_SCRIPT}${MARK_SCRIPT}</script>
</html>
`;
}
