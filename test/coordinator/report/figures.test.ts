import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareScores } from '../../../coordinator/analysis/compare.ts';
import { loadDataset } from '../../../coordinator/datasets/load.ts';
import { criticalDifferenceDrawing } from '../../../coordinator/report/critical-difference.ts';
import { COLOURS } from '../../../coordinator/report/figures/drawing.ts';
import { pdfOf } from '../../../coordinator/report/figures/pdf.ts';
import { scatterFigure } from '../../../coordinator/report/figures/scatter.ts';
import { checkSelectionPlot, selectionFigure } from '../../../coordinator/report/figures/selection-figure.ts';
import { svgOf } from '../../../coordinator/report/figures/svg.ts';
import { heatMapDrawing } from '../../../coordinator/report/heat-map.ts';
import { findProgram } from '../../support/browser.ts';

function compare(scores, options) {
  const methods = scores[0].map((_, place) => 'ABCDEFGH'[place]);
  return compareScores({ methods, datasets: scores.map((_, place) => `d${place}`), scores }, options);
}

/** The methods under each bar, read off the drawing: from a label along its line, and up to the scale. */
function barsOf(comparison) {
  const { lines, texts } = criticalDifferenceDrawing('x', comparison, comparison.settings);
  const xOf = (name) => {
    const label = texts.find(({ text }) => text.startsWith(`${name} (`) || text.endsWith(`) ${name}`));
    return lines.find(({ y, x2, y2 }) => y === label.y && y2 === label.y && Math.abs(x2 - label.x) < 5).x;
  };
  const bars = lines.filter(({ colour }) => colour === COLOURS.blue);
  return bars.map(({ x, x2 }) => comparison.order.filter((name) => x <= xOf(name) && xOf(name) <= x2).join(''));
}

const tables = fc
  .integer({ min: 2, max: 8 })
  .chain((methods) =>
    fc.array(fc.array(fc.nat(5), { minLength: methods, maxLength: methods }), {
      minLength: 2,
      maxLength: 30,
      size: 'max',
    }),
  )
  .map((rows) => rows.map((row) => row.map((noise, method) => noise + method)));

describe('a diagram says what its table says', () => {
  test.each(['lowest', 'highest'])('A > B > C everywhere, with the %s rank best', (bestRank) => {
    const [ten, twelve] = [10, 12].map((datasets) => compare(Array(datasets).fill([3, 2, 1]), { bestRank }));
    expect([ten.criticalDifference.toFixed(3), barsOf(ten)]).toEqual(['1.048', ['AB', 'BC']]);
    expect([twelve.criticalDifference.toFixed(3), barsOf(twelve)]).toEqual(['0.957', []]);
  });

  test("two methods share a bar exactly when Nemenyi's test does not part them", () => {
    const property = fc.property(tables, fc.constantFrom('lowest', 'highest'), (scores, bestRank) => {
      const comparison = compare(scores, { bestRank });
      const bars = barsOf(comparison);
      for (const { a, b, differsByNemenyi } of comparison.pairs) {
        expect(bars.some((bar) => bar.includes(a) && bar.includes(b))).toBe(!differsByNemenyi);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('a cell of the heat map is blue exactly when its row beats its column', () => {
    const property = fc.property(tables, (scores) => {
      const comparison = compare(scores, {});
      const { boxes, width, height } = heatMapDrawing('x', comparison, { unit: '', text: () => '0' });
      const nameAt = (share) => comparison.order[Math.round(share * comparison.order.length)];
      const blue = boxes.filter(({ colour, y }) => colour === COLOURS.blue && y < height);
      const wins = comparison.pairs.flatMap(({ a, b, mark }) => ({ '+': [a + b], '-': [b + a] })[mark] ?? []);
      expect(blue.map(({ x, y }) => nameAt(y / height) + nameAt(x / width)).sort()).toEqual(wins.sort());
    });
    fc.assert(property, { seed: 2, numRuns: 40 });
  });
});

describe('a scatter figure', () => {
  const figure = (points, y = {}) => {
    const series = [{ marker: { shape: 'circle', colour: COLOURS.green }, points }];
    return scatterFigure({ name: '', caption: '', title: 't', x: { title: 'x' }, y: { title: 'y', ...y }, series });
  };
  const draw = async (points, y?) => svgOf(figure(points, y).drawing);
  const corners = [
    { x: 0, y: 10 },
    { x: 4, y: 50 },
  ];

  test.each([{}, { reversed: true }, { log: true }])(
    'puts a point level with the tick of its value: %o',
    async (axis) => {
      const svg = await draw(corners, axis);
      const tick = Number(svg.match(/x="-7" y="([\d.]+)"[^>]*>10</)[1]);
      const point = Number(svg.match(/<path d="M[\d.]+ ([\d.]+)a[^>]*#009e73/)[1]);
      // A tick's label is set 3 to 4 pixels below it, to be centred.
      expect(Math.abs(tick - 3.5 - point)).toBeLessThan(1);
    },
  );

  test.skipIf(!findProgram('pdftotext'))('has its words in the same places in the PDF as in the SVG', async () => {
    const { drawing } = figure([
      { x: 0, y: 10, label: 'first' },
      { x: 4, y: 50, label: 'second' },
    ]);
    const [svg, pdf] = [svgOf(drawing), await pdfOf(drawing)];
    const words = execFileSync('pdftotext', ['-bbox', '-', '-'], { input: pdf, encoding: 'utf8' });
    const numbers = (text, pattern) => text.match(new RegExp(pattern)).slice(1).map(Number);
    const [left, top] = numbers(svg, 'translate\\((\\d+),(\\d+)');
    for (const word of ['first', 'second']) {
      const [x, baseline] = numbers(svg, `x="([\\d.]+)" y="([\\d.]+)"[^>]*>${word}<`);
      const [start, bottom] = numbers(words, `xMin="([\\d.]+)"[^>]*yMax="([\\d.]+)">${word}<`);
      // A pixel is 0.75 points, and the letters reach 2.3 pixels below their baseline.
      expect(start / 0.75).toBeCloseTo(left + x, 1);
      expect(bottom / 0.75 - 2.3).toBeCloseTo(top + baseline, 0);
    }
  });
});

describe('the figure of a selection', async () => {
  const { table } = await loadDataset('builtin:iris');

  test('fills the kept rows, and leaves the others hollow', async () => {
    const { content } = await selectionFigure(table, { rows: [0, 60, 70] }, 'cnn', { file: 'a.svg' });
    expect(content).toContain('cnn kept 3 of 150 rows');
    expect(content.match(/opacity="0.35"/g)).toHaveLength(147);
  });

  test('is a PDF when the name says so', async () => {
    const prototypes = [{ values: [5, 3, 1, 1], label: table.classes[0] }];
    const { content } = await selectionFigure(table, { prototypes }, 'lvq1', { file: 'a.PDF' });
    expect(content.toString('latin1')).toMatch(/^%PDF/);
  });

  test('refuses another format, and unknown columns', () => {
    expect(() => checkSelectionPlot(table, { file: 'a.png' })).toThrow('.svg or .pdf');
    expect(() => checkSelectionPlot(table, { file: 'a.svg', columns: ['x', 'y'] })).toThrow('"x" is unknown');
  });
});
