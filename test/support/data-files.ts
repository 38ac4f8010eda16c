import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { afterAll } from 'vitest';
import { loadDataset } from '../../coordinator/datasets/load.ts';
import { scratchFolder } from './cli.ts';

/** A folder for one test file. `write` gives the path; `load` writes a file and reads it as a dataset. */
export function dataFolder() {
  const { path, remove } = scratchFolder();
  afterAll(remove);
  const write = (name, content) => {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
    return join(path, name);
  };
  return { path, write, load: (name, content, options) => loadDataset(write(name, content), options) };
}

/** A table's rows as plain values, with null where missing and the class last. */
export function rowsOf({ attributes, classes, labels }) {
  const cell = ({ symbols, values }, row) =>
    (symbols ? symbols[values[row]] : Number.isNaN(values[row]) ? null : values[row]) ?? null;
  return Array.from(labels, (label, row) => [...attributes.map((attribute) => cell(attribute, row)), classes[label]]);
}

export function zipOf(files) {
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
}

function cellXml(value, address) {
  if (value === null) return '';
  if (typeof value === 'string')
    return `<c r="${address}" t="inlineStr"><is><t xml:space="preserve">${value}</t></is></c>`;
  return `<c r="${address}"${typeof value === 'boolean' ? ' t="b"' : ''}><v>${Number(value)}</v></c>`;
}

/** An xlsx workbook from `{ sheet name: rows }`. A sheet may also be given as the XML of its rows. */
export function workbookOf(sheets) {
  const main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const relations = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const each = (make) =>
    Object.keys(sheets)
      .map((name, place) => make(name, place + 1))
      .join('');
  const links = (inner) =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${inner}</Relationships>`;
  const rowXml = (cells, row) =>
    `<row r="${row + 1}">${cells.map((value, column) => cellXml(value, String.fromCharCode(65 + column) + (row + 1))).join('')}</row>`;
  const sheetXml = (rows) =>
    `<worksheet ${main}><sheetData>${typeof rows === 'string' ? rows : rows.map(rowXml).join('')}</sheetData></worksheet>`;
  return zipOf({
    'xl/workbook.xml': `<workbook ${main} xmlns:r="${relations}"><sheets>${each((name, id) => `<sheet name="${name}" sheetId="${id}" r:id="r${id}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': links(
      each((_, id) => `<Relationship Id="r${id}" Type="${relations}/worksheet" Target="worksheets/sheet${id}.xml"/>`),
    ),
    ...Object.fromEntries(
      Object.values(sheets).map((rows, place) => [`xl/worksheets/sheet${place + 1}.xml`, sheetXml(rows)]),
    ),
  });
}
