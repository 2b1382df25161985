// The table of decisions, out and in. data/decisions.py reads the same table.

import { parseCsv, unguarded, writeCsv } from "./csv.js";
import { SIDE_NAMES } from "./data.js";
import { DECISION_FORMAT, importDecisions } from "./decisions.js";
import { announce, download } from "./dom.js";
import { counted, grouped } from "./format.js";

const SENTENCE_FACTS = ["author", "title", "translator", "date", "location", "document", "start", "end", "language"];
const DECISION_COLUMNS = [
  "verdict", "grade", "note", "suspect_text", "source_text", "score", "wording", "fdr",
  ...SIDE_NAMES.flatMap((side) => SENTENCE_FACTS.map((fact) => `${side}_${fact}`)),
  "format",
];
const NEEDED_COLUMNS = ["verdict", "suspect_text", "source_text"];
const VERDICT_SPELLINGS = new Map([
  ["", ""],
  ...["accepted", "accept", "yes", "y", "true", "1"].map((word) => [word, "accepted"]),
  ...["rejected", "reject", "no", "n", "false", "0"].map((word) => [word, "rejected"]),
]);

class ImportProblem extends Error {}

export function exportTable(records, name) {
  download(name, "text/csv", writeCsv(DECISION_COLUMNS, records));
}

const columnName = (cell) => cell.toLowerCase().replace(/[\s-]+/g, "_");

function findTable(text) {
  for (const separator of [",", ";", "\t"]) {
    const rows = parseCsv(text, separator);
    const start = rows.findIndex(({ cells }) =>
      NEEDED_COLUMNS.every((name) => cells.map(columnName).includes(name)));
    if (start >= 0) return { header: rows[start].cells.map(columnName), rows: rows.slice(start + 1) };
  }
  throw new ImportProblem(`it is not a CSV file with the columns ${NEEDED_COLUMNS.join(", ")}`);
}

function readRecord({ line, cells }, header) {
  const record = Object.fromEntries(
    DECISION_COLUMNS.map((name) => [name, unguarded(cells[header.indexOf(name)] ?? "")]));
  const refuse = (problem) => {
    throw new ImportProblem(`on line ${line}, ${problem}`);
  };
  if (record.format && record.format.toLowerCase() !== DECISION_FORMAT) {
    refuse(`the format is “${record.format}”, and this report reads ${DECISION_FORMAT}`);
  }
  if (!record.suspect_text || !record.source_text) refuse("a sentence is missing");
  const verdict = VERDICT_SPELLINGS.get(record.verdict.toLowerCase());
  if (verdict === undefined) refuse(`the verdict “${record.verdict}” is not accepted or rejected`);
  const grade = record.grade && Number(record.grade.replace(",", "."));
  if (grade !== "" && !(grade >= 0 && grade <= 5)) refuse(`the grade “${record.grade}” is not from 0 to 5`);
  return { ...record, verdict, grade: String(grade), format: DECISION_FORMAT };
}

/** A browser cannot detect encodings, but spreadsheets save only these three. */
function decodeSpreadsheet(bytes) {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  const text = new TextDecoder().decode(bytes);
  const isUtf8 = new TextEncoder().encode(text).length <= bytes.length;
  return isUtf8 ? text : new TextDecoder("windows-1252").decode(bytes);
}

/** Import all of a file, or, if any row is wrong, none of it. */
export async function importFile(file) {
  try {
    const { header, rows } = findTable(decodeSpreadsheet(new Uint8Array(await file.arrayBuffer())));
    const { attached, detached, stored } = importDecisions(rows.map((row) => readRecord(row, header)));
    announce([
      `Imported ${counted(attached, "decision")}.`,
      detached && `The sentences of ${grouped(detached)} more are not in this report; they stay in the export.`,
      !stored && "This browser cannot keep them after the page is closed.",
    ].filter(Boolean).join(" "));
  } catch (error) {
    if (!(error instanceof ImportProblem)) throw error;
    announce(`Nothing was imported from ${file.name}: ${error.message}.`);
  }
}
