// Which pairs are shown. The list, the map and the plot all follow one selection.

import { SIDES, SIDE_NAMES, pairs, searchable, sides, threshold } from "./data.js";
import { addedPairs, inOrder } from "./attach.js";
import { decisionOf, isDecided } from "./decisions.js";
import { byId, html } from "./dom.js";
import { folded, shortened } from "./format.js";

export const filterEvents = new EventTarget();
/** `pool` is what the plot offers; `shown` is the part of it that passes score and wording. */
export const selection = { pool: [], shown: [], score: 0, wording: 1, documents: [null, null] };

const filterForm = byId("filters");
const ORDERS = {
  score: () => 0,
  wording: (a, b) => (a.wording ?? -1) - (b.wording ?? -1),
  suspect: (a, b) => inOrder(a.ends[0], b.ends[0]),
  source: (a, b) => inOrder(a.ends[1], b.ends[1]),
};

function textTest(query) {
  const words = folded(query).split(" ").filter(Boolean);
  if (!words.length) return (pair) => pair.ends.some(({ text }) => text.includes(query.trim()));
  return (pair) => words.every((word) => pair.ends.some((end) => searchable(end).includes(word)));
}

function choosePool(fields) {
  const hasText = textTest(fields.text.value);
  const [suspect, source] = selection.documents;
  const candidates = [...addedPairs.filter(isDecided), ...pairs].filter((pair) =>
    (!suspect || pair.ends[0].document === suspect) &&
    (!source || [pair.ends[1], ...pair.elsewhere].some((end) => end.document === source)) &&
    !(fields.bodyOnly.checked && pair.ends.some((end) => end.caution)) &&
    hasText(pair));
  if (fields.runnersUp.checked) return candidates;
  const answered = new Set();
  return candidates.filter((pair) => {
    const isBest = pair.score !== undefined && !answered.has(pair.ends[0]);
    if (isBest) answered.add(pair.ends[0]);
    return isBest || isDecided(pair);
  });
}

function passes(pair, review) {
  const { verdict } = decisionOf(pair);
  if (pair.doubtful || review === "doubtful") return pair.doubtful && review === "doubtful";
  // A list of one's own decisions is whole, however weak the pairs.
  if (review === "accepted" || review === "rejected") return verdict === review;
  if (review === "open" && verdict) return false;
  return pair.score === undefined || (pair.score >= selection.score && pair.wording <= selection.wording);
}

export function applyFilters() {
  const fields = filterForm.elements;
  selection.documents = SIDES.map((side) => sides[side].documents[fields[SIDE_NAMES[side]].value] ?? null);
  selection.pool = choosePool(fields);
  selection.shown = selection.pool.filter((pair) => passes(pair, fields.review.value));
  selection.shown.sort(ORDERS[fields.order.value]);
  filterEvents.dispatchEvent(new Event("change"));
}

/** The form shows the bounds rounded, while the selection keeps them exact. */
export function setBounds(bounds) {
  for (const [name, value] of Object.entries(bounds)) {
    selection[name] = value;
    filterForm.elements[name].value = Math.min(1, Math.floor(value * 1000 + 1e-6) / 1000);
  }
  applyFilters();
}

export function chooseReview(state) {
  filterForm.elements.review.value = state;
  applyFilters();
}

/** Return false if the page holds no sentence of that document. */
export function chooseSource(name) {
  const index = sides[1].documents.findIndex((each) => each.name === name && each.sentences.length);
  if (index < 0) return false;
  filterForm.elements.source.value = index;
  applyFilters();
  return true;
}

export function startFilters() {
  const reset = () => {
    filterForm.reset();
    setBounds({ score: threshold ?? 0, wording: 1 });
  };
  for (const side of SIDES) {
    const menu = filterForm.elements[SIDE_NAMES[side]];
    menu.parentElement.hidden = sides[side].documents.length < 2;
    sides[side].documents.forEach(({ name, heading, sentences }, value) => {
      const label = heading.includes(name) ? heading : `${shortened(heading, 60)} · ${name}`;
      if (sentences.length) menu.append(html("option", { value }, label));
    });
  }
  filterForm.addEventListener("input", ({ target }) => {
    const fallback = { score: 0, wording: 1 }[target.name];
    if (fallback !== undefined) selection[target.name] = target.value === "" ? fallback : Number(target.value);
    applyFilters();
  });
  filterForm.addEventListener("submit", (event) => event.preventDefault());
  byId("reset-filters").addEventListener("click", reset);
  reset();
}
