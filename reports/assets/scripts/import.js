// Importing decisions: what a file would change is shown first, and the newer of two decisions wins.

import { pairsOfRecords } from "./attach.js";
import { DECISION_FIELDS, decideAll, decisionOf, isBlank, loadDecisions, timeAfter } from "./decisions.js";
import { announce, byId, html } from "./dom.js";
import { ImportProblem, readTable, readingsOf } from "./exchange.js";
import { applyFilters } from "./filters.js";
import { counted, grouped, oneLine, shortened } from "./format.js";
import { remarksOf } from "./review.js";
import { hasUnsaved } from "./store.js";

/** Each kind of change, its heading, and whether it is made unless the reader says otherwise. */
const CHANGE_KINDS = [
  ["undated", "Different, and the file does not say when it was decided", false],
  ["older", "Older in the file", false],
  ["newer", "Newer in the file", true],
  ["doubtful", "On another version of the texts, and not counted", false],
  ["new", "New", true],
];
const USUAL_SIGNS = /[\0-\x7fß-ÿœ‘’“”«»–—…§°\xa0]|(?<!\p{Ll})[ÀÂÇÉ]/gu;

const importForm = byId("import-form");
const pending = { readings: [], changes: [] };

const differing = (a, b) => DECISION_FIELDS.filter((name) => oneLine(a[name]) !== oneLine(b[name]));

function kindOfChange(pair, before, after) {
  if (isBlank(before) && !before.saved) return pair.doubtful ? "doubtful" : "new";
  // The same time on both means that the row was edited in a spreadsheet.
  if (after.saved) return after.saved >= (before.saved ?? 0) ? "newer" : "older";
  const onlyAdds = !isBlank(before) && differing(before, after).every((name) => !before[name]);
  return onlyAdds ? "new" : "undated";
}

function planImport(allRecords) {
  const records = allRecords.filter((record) => record.saved || !isBlank(record));
  const found = pairsOfRecords(records);
  const newest = new Map();
  records.forEach((record, row) => {
    if (found[row] && (record.saved ?? 0) >= (newest.get(found[row])?.saved ?? 0)) newest.set(found[row], record);
  });
  const changes = [...newest].map(([pair, record]) => {
    const before = decisionOf(pair);
    const fields = DECISION_FIELDS.map((name) => [name, record[name] ?? before[name]]);
    const after = { ...Object.fromEntries(fields), saved: record.saved };
    return { pair, before, after, kind: kindOfChange(pair, before, after) };
  }).filter(({ before, after }) => differing(before, after).length);
  return { changes, same: newest.size - changes.length, foreign: found.filter((pair) => !pair).length };
}

function changeLine(change, checked) {
  const state = (where, decision) => html("span", {}, html("span", { class: "aside" }, where), remarksOf(decision) || "no decision");
  change.box = html("input", { type: "checkbox", checked });
  return html("label", { class: "change" }, change.box,
    html("span", { class: "texts" }, change.pair.ends.map((end) => html("span", {}, shortened(end.text, 110)))),
    html("span", { class: "states" }, state("Here", change.before), state("In file", change.after)));
}

function changeGroup([kind, title, checked]) {
  const members = pending.changes.filter((change) => change.kind === kind);
  const tickAll = ({ target }) => members.forEach(({ box }) => (box.checked = target.checked));
  return members.length > 0 && html("div", { "data-kind": kind },
    html("h3", {}, html("label", {}, html("input", { type: "checkbox", checked, input: tickAll }), `${title} (${grouped(members.length)})`)),
    members.map((change) => changeLine(change, checked)));
}

const tickedChanges = () => pending.changes.filter(({ box }) => box.checked);

function countTicked() {
  const count = tickedChanges().length;
  Object.assign(byId("confirm-import"), { disabled: !count, textContent: `Import ${counted(count, "change")}` });
}

/** Show what the chosen reading would change, and return a sentence on the rows that change nothing. */
function showPlan() {
  loadDecisions();
  const { changes, same, foreign } = planImport(pending.readings[importForm.elements.encoding.value]);
  pending.changes = changes;
  const rest = [
    same && `Already here: ${counted(same, "decision")}.`,
    foreign && `Left out, as not on the texts of this report: ${counted(foreign, "decision")}.`,
  ].filter(Boolean).join(" ");
  byId("import-summary").textContent = `Only what is ticked will change. ${rest}`;
  byId("import-changes").replaceChildren(...CHANGE_KINDS.map(changeGroup).filter(Boolean));
  countTicked();
  return rest;
}

/** Offer each reading by its accented words. The one that fits the report, or looks less odd, is first. */
function offerReadings(texts) {
  const menu = importForm.elements.encoding;
  const samples = texts.map((text) => [...new Set(text.match(/[\w\u0080-\uffff]+/g))].filter((word) => /[^\0-\x7f]/.test(word)));
  menu.replaceChildren(...samples.map((words, value) => html("option", { value }, shortened(words.slice(0, 5).join(", "), 40))));
  byId("import-encoding").hidden = texts.length < 2;
  if (texts.length < 2) return;
  const fit = pending.readings.map((records) => pairsOfRecords(records)
    .flatMap((pair, row) => pair?.ends.filter((end, side) =>
      end.index >= 0 && oneLine(end.text) === [records[row].suspect_text, records[row].source_text][side]) ?? []).length);
  const odd = texts.map((text) => text.replace(USUAL_SIGNS, "").length);
  menu.value = Number((fit[1] - fit[0] || odd[0] - odd[1]) > 0);
}

async function previewImport(file) {
  const texts = readingsOf(new Uint8Array(await file.arrayBuffer()));
  try {
    pending.readings = texts.map(readTable);
  } catch (error) {
    if (!(error instanceof ImportProblem)) throw error;
    return announce(`Nothing was imported from ${file.name}: ${error.message}.`);
  }
  offerReadings(texts);
  const rest = showPlan();
  if (!pending.changes.length) return announce(`Nothing to import from ${file.name}. ${rest || "It holds no decision."}`);
  byId("import-title").textContent = `Import ${file.name}`;
  byId("import-dialog").showModal();
}

function confirmImport(event) {
  event.preventDefault();
  loadDecisions();
  const ticked = tickedChanges();
  const changes = ticked.filter(({ pair, before }) => !differing(before, decisionOf(pair)).length);
  // To prefer a row that is no newer is to decide anew.
  for (const { before, after } of changes) if (before.saved && !(after.saved > before.saved)) after.saved = timeAfter(before);
  decideAll(changes);
  byId("import-dialog").close();
  applyFilters();
  announce([
    `Imported ${counted(changes.length, "decision")}. Press u to undo.`,
    changes.length < ticked.length && "What another tab changed meanwhile stays.",
    hasUnsaved() && "This browser cannot keep them after the page is closed.",
  ].filter(Boolean).join(" "));
}

export function startImports() {
  byId("import-decisions").addEventListener("click", () => byId("import-file").click());
  byId("import-file").addEventListener("change", async ({ target }) => {
    if (target.files.length) await previewImport(target.files[0]);
    target.value = "";
  });
  byId("cancel-import").addEventListener("click", () => byId("import-dialog").close());
  importForm.addEventListener("input", ({ target }) => (target.name === "encoding" ? showPlan() : countTicked()));
  importForm.addEventListener("submit", confirmImport);
}
