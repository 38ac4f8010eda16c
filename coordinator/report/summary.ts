import type { RunAnalysis } from '../analysis/analyse.ts';
import type { TextTable } from './document.ts';
import { leadingMeasure } from './findings.ts';
import { curveTable } from './measure-section.ts';
import { atLevel } from './noise-section.ts';
import { caveats, partialNotice } from './notes.ts';
import { rankTable } from './rank-table.ts';

/** For the terminal and the dashboard: at each level of noise, the ranks and what a reader must know about them. */
export function summaryOf(analysis: RunAnalysis): (string | TextTable)[] {
  const blocks = analysis.levels.flatMap((level) => {
    const leading = leadingMeasure(level);
    const tables = [
      rankTable(level),
      ...(leading?.curves?.areMain ? curveTable(leading, level.manifest.analysis) : []),
    ];
    return [...tables.map((table) => atLevel(table, level)), ...caveats(level)];
  });
  return [...blocks, partialNotice(analysis)].filter(Boolean);
}
