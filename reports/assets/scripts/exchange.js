// The table of decisions, out and in. data/decisions.py reads the same table.

import { parseCsv, unguarded, writeCsv } from "./csv.js";
import { SIDE_NAMES } from "./data.js";
import { download } from "./dom.js";
import { DECISION_FORMAT } from "./store.js";

const SENTENCE_FACTS = ["author", "title", "translator", "date", "location", "document", "start", "end", "language"];
const DECISION_COLUMNS = [
  "verdict", "grade", "note", "suspect_text", "source_text", "score", "wording", "fdr",
  ...SIDE_NAMES.flatMap((side) => SENTENCE_FACTS.map((fact) => `${side}_${fact}`)),
  "suspect_speaker", "source_speaker", "suspect_checksum", "source_checksum", "decided", "format",
];
const NEEDED_COLUMNS = ["verdict", "suspect_text", "source_text"];
const COLUMN_ALIASES = new Map([["decision", "verdict"], ["suspect", "suspect_text"], ["source", "source_text"]]);
const VERDICT_SPELLINGS = new Map([
  ["", ""],
  ...["accepted", "accept", "yes", "y", "true", "1"].map((word) => [word, "accepted"]),
  ...["rejected", "reject", "no", "n", "false", "0"].map((word) => [word, "rejected"]),
]);
/** A time that a spreadsheet has rewritten, and left without its zone, cannot be trusted. */
const EXACT_TIME = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/i;

export class ImportProblem extends Error {}

export function exportTable(records, name) {
  const dated = records.map((record) => ({ ...record, decided: record.saved ? new Date(record.saved).toISOString() : "" }));
  download(name, "text/csv", writeCsv(DECISION_COLUMNS, dated));
}

function headerOf({ cells }) {
  const names = cells.map((cell) => cell.toLowerCase().replace(/[\s-]+/g, "_"));
  return names.map((name) => (names.includes(COLUMN_ALIASES.get(name)) ? name : COLUMN_ALIASES.get(name) ?? name));
}

function findTable(text) {
  let missing = NEEDED_COLUMNS;
  for (const separator of [",", ";", "\t"]) {
    const rows = parseCsv(text, separator);
    for (const [index, header] of rows.slice(0, 50).map(headerOf).entries()) {
      const absent = NEEDED_COLUMNS.filter((name) => !header.includes(name));
      const isHeaderAgain = (row) => headerOf(row).join() === header.join();
      if (!absent.length) return { header, rows: rows.slice(index + 1).filter((row) => !isHeaderAgain(row)) };
      if (absent.length < missing.length) missing = absent;
    }
  }
  throw new ImportProblem(missing === NEEDED_COLUMNS
    ? `it is not a CSV file with the columns ${NEEDED_COLUMNS.join(", ")}`
    : `it has no column ${missing.join(" or ")}`);
}

/** A column that the table lacks is absent from the record, which is not the same as empty. */
function readRecord({ line, cells, open }, header) {
  const record = Object.fromEntries(DECISION_COLUMNS.filter((name) => header.includes(name))
    .map((name) => [name, unguarded(cells[header.indexOf(name)] ?? "")]));
  const refuse = (problem) => {
    throw new ImportProblem(`on line ${line}, ${problem}`);
  };
  if (open && cells.length < header.length) refuse("a quotation mark is never closed, so the row may be cut off");
  if (cells.slice(header.length).some(Boolean)) refuse("there are more cells than columns; a separator may stand inside a cell");
  if (record.format && record.format.toLowerCase() !== DECISION_FORMAT) {
    refuse(`the format is “${record.format}”, and this report reads ${DECISION_FORMAT}`);
  }
  if (!record.suspect_text || !record.source_text) refuse("a sentence is missing");
  const verdict = VERDICT_SPELLINGS.get(record.verdict.toLowerCase());
  if (verdict === undefined) refuse(`the verdict “${record.verdict}” is not accepted or rejected`);
  if (record.grade) {
    const grade = Number(record.grade.replace(",", "."));
    if (!(grade >= 0 && grade <= 5)) refuse(`the grade “${record.grade}” is not from 0 to 5`);
    record.grade = String(grade);
  }
  return { ...record, verdict, saved: (EXACT_TIME.test(record.decided) && Date.parse(record.decided)) || undefined };
}

function isCutOff(text, { cells, open }, header) {
  const format = cells[header.indexOf("format")];
  const inFormat = format && format !== DECISION_FORMAT && DECISION_FORMAT.startsWith(format);
  const inQuotation = open && !cells.at(-1).slice(1).endsWith('"');
  return !/[\r\n]$/.test(text) && (cells.length < header.length || inQuotation || inFormat);
}

/** All the records of a table, or an ImportProblem if any row is wrong. */
export function readTable(text) {
  const { header, rows } = findTable(text);
  if (rows.length && isCutOff(text, rows.at(-1), header)) {
    throw new ImportProblem(`it is cut off in the middle of line ${rows.at(-1).line}. Export or copy it again`);
  }
  return rows.map((row) => readRecord(row, header));
}

/** The texts that a spreadsheet's bytes may stand for: one if they are Unicode, and else two. */
export function readingsOf(bytes) {
  const decoded = (encoding) => new TextDecoder(encoding).decode(bytes);
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  const text = decoded(marked ?? "utf-8");
  const isUnicode = marked || new TextEncoder().encode(text).length <= bytes.length;
  return isUnicode ? [text] : ["windows-1252", "macintosh"].map(decoded);
}
