import { type Block, type Cell, cellOf, columnGroups, type Section, type TextTable } from './document.ts';
import { printable } from './format.ts';
import { PAGE_SCRIPT, PAGE_STYLE } from './page-assets.ts';

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function htmlTable({ caption, columns, rows }: TextTable): string {
  const classes = columns.map(({ isText, group }, place) => {
    const names = [isText && 'text', place > 0 && group !== columns[place - 1].group && 'apart'].filter(Boolean);
    return names.length > 0 ? ` class="${names.join(' ')}"` : '';
  });
  const groups = columnGroups(columns).map(
    ({ title, span }) => `<th colspan="${span}"${title && ' class="group apart"'}>${escapeHtml(title)}</th>`,
  );
  const heads = columns.map(
    ({ title }, place) => `<th scope="col"${classes[place]}>${title && `<button>${escapeHtml(title)}</button>`}</th>`,
  );
  const cell = ({ text, value, bold }: Cell, place: number) => {
    const content = bold ? `<b>${escapeHtml(text)}</b>` : escapeHtml(text);
    return `<td${classes[place]}${value === undefined ? '' : ` data-value="${value}"`}>${content}</td>`;
  };
  const head = [groups, heads].filter((row) => row.length > 0).map((row) => `<tr>${row.join('')}</tr>`);
  const body = rows.map((row) => `<tr>${row.map(cellOf).map(cell).join('')}</tr>`);
  return `<figure class="table"><figcaption>${escapeHtml(caption)}</figcaption><div class="scroll"><table>
<thead>${head.join('')}</thead><tbody>${body.join('\n')}</tbody></table></div></figure>`;
}

export function htmlBlock(block: Block, level: number, id = ''): string {
  if (typeof block === 'string') return `<p>${escapeHtml(block)}</p>`;
  switch (block.kind) {
    case 'table':
      return htmlTable(block);
    case 'list':
      return `<ul>${block.items.map((item) => `<li>${escapeHtml(item)}</li>`).join('\n')}</ul>`;
    case 'code':
      return `<pre>${escapeHtml(block.text)}</pre>`;
    case 'figure':
      return `<figure class="chart"><div role="img" aria-label="${escapeHtml(block.caption)}">${block.svg}</div><figcaption>${escapeHtml(block.caption)}</figcaption></figure>`;
    case 'section': {
      const heading = `<h${level}>${escapeHtml(block.title)}</h${level}>`;
      const body = block.blocks.map((inner) => htmlBlock(inner, level + 1)).join('\n');
      const anchor = id && ` id="${id}"`;
      return block.folded
        ? `<details${anchor}><summary>${heading}</summary>\n${body}</details>`
        : `<section${anchor}>${heading}\n${body}</section>`;
    }
  }
}

export interface Page {
  title: string;
  subtitle: string;
  /** Shown above everything else. */
  warning: string;
  sections: Section[];
}

/** One file that loads nothing. */
export function htmlPage({ title, subtitle, warning, sections }: Page): string {
  const links = sections.map((section, place) => `<a href="#part-${place}">${escapeHtml(section.title)}</a>`);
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
${sections.map((section, place) => htmlBlock(section, 2, `part-${place}`)).join('\n')}
</main>
<script>${PAGE_SCRIPT}</script>
</html>
`;
}
