// Accepted pairs for a reference manager: an entry for each of a pair's two places.
// A manager's record of a book has no locator, so each format also has it where Zotero keeps it: in Extra.

import { SIDE_NAMES } from "./data.js";
import { download } from "./dom.js";
import { folded, oneLine } from "./format.js";
import { nameParts, referenceOf, withoutUnderscores } from "./references.js";

const TEX_ESCAPES = {
  "\\": "\\textbackslash{}", "{": "\\textbraceleft{}", "}": "\\textbraceright{}", "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}", "<": "\\textless{}", ">": "\\textgreater{}", "|": "\\textbar{}",
};

/** No line end or control character may start a field of its own. */
const flat = (text) => oneLine(text.replace(/\p{Cc}/gu, " "));

function entriesOf(record, index) {
  const references = SIDE_NAMES.map((side) => referenceOf(record, side));
  return references.map((reference, side) => {
    const other = references[1 - side];
    const authors = reference.authors.map(flat).map(nameParts);
    const [, ...dateParts] = reference.date.match(/^(\d{3,4})(?:-(\d\d)(?:-(\d\d))?)?$/) ?? [];
    const stem = folded(authors[0]?.family ?? authors[0]?.literal ?? reference.title).replace(/[^a-z]/g, "");
    return {
      ...reference, authors,
      translators: reference.translators.map(flat).map(nameParts),
      key: `${stem.slice(0, 20) || "text"}${dateParts[0] ?? ""}-${index + 1}${"ab"[side]}`,
      dateParts: dateParts.filter(Boolean).map(Number),
      quotation: withoutUnderscores(reference.text).replaceAll("\n", " / "),
      remark: [
        `Parallel ${index + 1}, with ${[...other.authors, other.title, other.locator].join(", ")}.`,
        reference.speaker && `Spoken by ${reference.speaker}.`,
        record.grade && `Graded ${record.grade} of 5.`,
        record.note,
      ].filter(Boolean).join(" "),
    };
  });
}

function cslJson(entries) {
  const some = (names) => (names.length ? names : undefined);
  const items = entries.map((entry) => ({
    id: entry.key, type: "book", title: entry.title, author: some(entry.authors), translator: some(entry.translators),
    issued: entry.dateParts.length ? { "date-parts": [entry.dateParts] } : entry.date ? { literal: entry.date } : undefined,
    language: entry.language || undefined, locator: entry.locator, abstract: entry.quotation,
    note: `${entry.locator}\n${entry.remark}`,
  }));
  return `${JSON.stringify(items, null, 2)}\n`;
}

function risEntry(entry) {
  const name = ({ literal, family, given, suffix }) => literal ?? [family, given, suffix].filter(Boolean).join(", ");
  const fields = [
    ["TY", "BOOK"], ["ID", entry.key], ...entry.authors.map((each) => ["AU", name(each)]),
    ...entry.translators.map((each) => ["A4", name(each)]), ["TI", entry.title],
    ["PY", String(entry.dateParts[0] ?? entry.date)], ["LA", entry.language], ["SE", entry.locator], ["M2", entry.locator],
    ["AB", entry.quotation], ["N1", entry.remark],
  ];
  return [...fields.filter(([, value]) => value), ["ER", ""]].map(([tag, value]) => `${tag}  - ${flat(value)}\r\n`).join("");
}

function bibtexEntry(entry) {
  const tex = (text) => flat(text).replace(/[\\{}~^<>|#$%&_]/g, (sign) => TEX_ESCAPES[sign] ?? `\\${sign}`);
  const name = ({ literal, family, given, suffix }) =>
    (literal ? `{${tex(literal)}}` : [family, suffix, given].filter(Boolean).map(tex).join(", "));
  const names = (people) => people.map(name).join(" and ");
  const fields = {
    author: names(entry.authors), translator: names(entry.translators), title: `{${tex(entry.title)}}`,
    year: tex(String(entry.dateParts[0] ?? entry.date)), language: tex(entry.language), note: tex(entry.locator),
    abstract: tex(entry.quotation), annote: tex(entry.remark),
  };
  const lines = Object.entries(fields).filter(([, value]) => value).map(([field, value]) => `  ${field} = {${value}},\n`);
  return `@book{${entry.key},\n${lines.join("")}}\n`;
}

const BIBLIOGRAPHIES = {
  "CSL-JSON": ["accepted.json", "application/vnd.citationstyles.csl+json", cslJson],
  RIS: ["accepted.ris", "application/x-research-info-systems", (entries) => entries.map(risEntry).join("\r\n")],
  BibTeX: ["accepted.bib", "application/x-bibtex", (entries) => entries.map(bibtexEntry).join("\n")],
};

export function exportBibliography(records, format) {
  const [name, type, write] = BIBLIOGRAPHIES[format];
  download(name, type, write(records.flatMap(entriesOf)));
}
