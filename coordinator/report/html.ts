import { type Block, type Cell, cellOf, columnGroups, type Page, type TextTable } from './document.ts';
import { svgOf } from './figures/svg.ts';
import { escapeHtml, printable } from './format.ts';
import { PAGE_SCRIPT, PAGE_STYLE } from './page-assets.ts';
import { printPanels } from './table-layout.ts';

/** A4 within its margins is 66 ems of 8 pt. The rest allows for a wide font. */
const PAPER_EMS = 57;

function tableElement({ columns, rows, footer }: TextTable): string {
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
  const cell = ({ text, value, bold }: Cell, index: number) => {
    const content = bold ? `<b>${escapeHtml(text)}</b>` : escapeHtml(text);
    const wrapping = columns[index].isText && text.length > 8 ? `<span>${content}</span>` : content;
    return `<td${classes[index]}${value === undefined ? '' : ` data-value="${value}"`}>${wrapping}</td>`;
  };
  const line = (row: (string | Cell)[]) => `<tr>${row.map(cellOf).map(cell).join('')}</tr>`;
  const head = [groups, heads].filter((row) => row.length > 0).map((row) => `<tr>${row.join('')}</tr>`);
  return `<table>
<thead>${head.join('')}</thead><tbody>${rows.map(line).join('\n')}</tbody>${footer ? `<tfoot>${line(footer)}</tfoot>` : ''}</table>`;
}

function fileLinks(paths: string[] = []): string {
  const links = paths.map((path) => `<a href="${escapeHtml(encodeURI(path))}">${escapeHtml(path)}</a>`);
  return links.length > 0 ? ` <span class="files">${links.join(' ')}</span>` : '';
}

/** A page that `isFile` stands beside the other outputs, and is printed: it links to them, and splits wide tables. */
export function htmlBlock(block: Block, level: number, id = '', isFile = false): string {
  if (typeof block === 'string') return `<p>${escapeHtml(block)}</p>`;
  const captionOf = ({ caption, files }: Pick<TextTable, 'caption' | 'files'>) =>
    `<figcaption>${escapeHtml(caption)}${isFile ? fileLinks(files) : ''}</figcaption>`;
  switch (block.kind) {
    case 'table': {
      const panels = isFile ? printPanels(block, PAPER_EMS) : [];
      const onPaper = panels.length > 1 ? `<div class="on-paper">${panels.map(tableElement).join('')}</div>` : '';
      return `<figure class="table">${captionOf(block)}<div class="scroll">${tableElement(block)}</div>${onPaper}</figure>`;
    }
    case 'list':
      return `<ul>${block.items.map((item) => `<li>${escapeHtml(item)}</li>`).join('\n')}</ul>`;
    case 'code':
      return `<pre>${escapeHtml(block.text)}</pre>`;
    case 'files':
      return `<p>${fileLinks(block.paths)}</p>`;
    case 'figure':
      return `<figure class="chart"><div role="img" aria-label="${escapeHtml(block.caption)}">${svgOf(block.drawing)}</div>${captionOf(block)}</figure>`;
    case 'section': {
      const heading = `<h${level}>${escapeHtml(block.title)}</h${level}>`;
      const body = block.blocks.map((inner) => htmlBlock(inner, level + 1, '', isFile)).join('\n');
      const anchor = id && ` id="${id}"`;
      return block.folded
        ? `<details${anchor}><summary>${heading}</summary>\n${body}</details>`
        : `<section${anchor}>${heading}\n${body}</section>`;
    }
  }
}

/** One file that loads nothing. */
export function htmlPage({ title, subtitle, warning, sections }: Page): string {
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
${sections.map((section, index) => htmlBlock(section, 2, `part-${index}`, true)).join('\n')}
</main>
<script>${PAGE_SCRIPT}</script>
</html>
`;
}
