/** One wording for the study schema and for `--help`. */
export const READ_OPTION_HELP = {
  class:
    'the class column, by name or by position from 1 (default: the one that is declared or so named, else the last)',
  ignore: 'columns to leave out, such as identifiers',
  nominal: 'columns to take as categories, whatever they look like',
  numeric: 'columns to take as numbers, whatever they look like',
  missing: 'the words or numbers that mean a missing value, instead of ?, NA and the like',
  dropUnlabelled: 'leave out rows that have no class, however many there are',
  similarLabels: 'merge or keep labels that differ only in case, spaces or a final period',
  foldColumn: 'a column that gives each row its test fold, or marks it train or test',
  groupColumn: 'a column that names groups of rows, such as patients; no group is both trained and tested on',
  timeColumn: 'a column of numbers or dates; training rows then precede test rows',
  test: 'a second file with the same columns, which holds the test rows of one fixed split',
  labels: 'the classes of an .npy matrix: another .npy file, or a text file with one a line',
  delimiter: 'the character between fields (default: found from the file)',
  decimal: 'the decimal mark (default: found from the file)',
  header: 'whether the first row names the columns (default: found from the file)',
  skip: 'how many lines stand above the table (default: found from the file)',
  encoding: 'the text encoding, such as windows-1252 or utf-16le (default: utf-8)',
  sheet: 'the sheet of a workbook, by name or by position from 1',
};
