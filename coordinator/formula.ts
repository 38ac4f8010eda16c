/** A spreadsheet would run such text, so it gets a leading apostrophe. A lone mark, such as `=`, is safe. */
export const FORMULA = /^[=+\-@\t\r]./s;
