import { COLOURS, type Drawing, outerSize, type Shape, shapesOf, TEXT_BASELINE, textsOf } from './drawing.ts';
import { escapeHtml, printable } from './markup.ts';

/** All have the widths of Arimo, with which the labels were laid out. */
const FONTS = "Arimo, 'Liberation Sans', Arial, Helvetica, sans-serif";
const ANCHORS = { left: undefined, center: 'middle', right: 'end' };

function attributes(values: Record<string, string | number | undefined>): string {
  return Object.entries(values)
    .map(([name, value]) =>
      value === undefined ? '' : ` ${name}="${typeof value === 'number' ? Math.round(value * 100) / 100 : value}"`,
    )
    .join('');
}

function svgPath({ path, fill = 'none', stroke, opacity, tip, link }: Shape, ids?: ReadonlySet<string>): string {
  const line = { stroke: stroke?.colour, 'stroke-width': stroke?.width, 'stroke-dasharray': stroke?.dash?.join() };
  const opening = `<path${attributes({ d: path, fill, ...line, opacity })}`;
  const element = tip
    ? `${opening}><title>${escapeHtml(tip.map(printable).join('\n'))}</title></path>`
    : `${opening}/>`;
  // The tables have the same links, so the keyboard need not stop at every mark.
  return link && ids?.has(link) ? `<a href="#${link}" tabindex="-1">${element}</a>` : element;
}

/** `ids` are those of the page that it stands on. */
export function svgOf(drawing: Drawing, ids?: ReadonlySet<string>): string {
  const { width, height } = outerSize(drawing);
  const { left, top } = drawing.margin;
  const texts = textsOf(drawing).map(({ x, y, text, size, align, colour, angle }) => {
    const transform = angle ? `rotate(${angle} ${x.toFixed(2)} ${y.toFixed(2)})` : undefined;
    const look = { 'font-size': size, 'text-anchor': ANCHORS[align], fill: colour, transform };
    return `<text${attributes({ x, y: y + TEXT_BASELINE * size, ...look })}>${escapeHtml(text)}</text>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg"${attributes({ width, height, viewBox: `0 0 ${width} ${height}`, 'font-family': FONTS })}>`,
    `<rect${attributes({ width, height, fill: COLOURS.white })}/><g transform="translate(${left},${top})">`,
    ...shapesOf(drawing).map((shape) => svgPath(shape, ids)),
    ...texts,
    '</g></svg>\n',
  ].join('\n');
}
