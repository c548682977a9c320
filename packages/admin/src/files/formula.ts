// Spreadsheets skip blanks and control characters before they look for a formula.
// Leading apostrophes count too, so that taking one off always gives the text back.
const FORMULA = /^'*(?:[\t\r\n]|[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠])/u;

/** Puts an apostrophe before text that a spreadsheet could run. */
export function escapeFormula(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

export function unescapeFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
