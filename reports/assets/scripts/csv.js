// Writing and reading CSV.

const FORMULA_START = /^[=+\-@＝＋－＠]/;

/** One line of text, behind an apostrophe if a spreadsheet could run it as a formula. */
function csvCell(value) {
  const text = value.replace(/\s+/g, " ").trim();
  return `"${(FORMULA_START.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}

export const unguarded = (cell) =>
  cell.startsWith("'") && FORMULA_START.test(cell.slice(1)) ? cell.slice(1) : cell;

/** The byte-order mark tells Excel that the file is UTF-8. */
export function writeCsv(columns, records) {
  const lines = records.map((record) => columns.map((name) => csvCell(record[name] ?? "")).join(","));
  return `\ufeff${[columns.join(","), ...lines].join("\r\n")}\r\n`;
}

/** Rows of cells, each with the line that it starts on, and whether a quotation in it stays `open`. */
export function parseCsv(text, separator) {
  const quoted = `"((?:[^"]|"")*)"(?=[${separator}\\r\\n]|$)`;
  const cell = new RegExp(`(?:${quoted}|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`, "g");
  const rows = [{ line: 1, cells: [] }];
  let line = 1;
  for (const [whole, inQuotes, bare, ending] of text.matchAll(cell)) {
    rows.at(-1).cells.push((bare ?? inQuotes.replaceAll('""', '"')).trim());
    if (bare?.startsWith('"')) rows.at(-1).open = true;
    line += whole.match(/\r\n?|\n/g)?.length ?? 0;
    if (!ending) break;
    if (ending !== separator) rows.push({ line, cells: [] });
  }
  return rows.filter((row) => row.cells.some(Boolean));
}
