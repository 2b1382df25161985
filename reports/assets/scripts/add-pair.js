// The dialog that joins two sentences which the search did not.

import { pairOf } from "./attach.js";
import { SIDES, SIDE_NAMES, neighbour, searchable, sides } from "./data.js";
import { decide } from "./decisions.js";
import { byId, html } from "./dom.js";
import { folded, grouped } from "./format.js";
import { applyFilters } from "./filters.js";
import { currentPair, goToPair } from "./list.js";
import { citation } from "./sentence.js";

const MOST_CANDIDATES = 30;
const addForm = byId("add-form");

/** With nothing typed, offer what lies around the current pair: misses are mostly there. */
function candidatesFor(side) {
  const words = folded(addForm.elements[`${SIDE_NAMES[side]}Words`].value).split(" ").filter(Boolean);
  const near = currentPair()?.ends[side];
  if (!words.length && near) return [-2, -1, 0, 1, 2, 3].map((step) => neighbour(near, step)).filter(Boolean);
  return sides[side].sentences.filter((sentence) => words.every((word) => searchable(sentence).includes(word)));
}

function listCandidates(side) {
  const found = candidatesFor(side);
  const choices = found.slice(0, MOST_CANDIDATES).map((sentence) =>
    html("label", {},
      html("input", { type: "radio", name: SIDE_NAMES[side], value: sentence.index, checked: found.length === 1 }),
      html("span", {}, sentence.text, html("span", { class: "aside" }, citation(sentence)))));
  const remark = found.length > MOST_CANDIDATES
    ? `${grouped(found.length - MOST_CANDIDATES)} more: type another word.`
    : !found.length && "No sentence in this page has all of those words.";
  byId(`${SIDE_NAMES[side]}-candidates`).replaceChildren(...choices, html("p", { class: "aside" }, remark));
}

const chosenEnds = () => SIDES.map((side) => sides[side].sentences[new FormData(addForm).get(SIDE_NAMES[side])]);

export function askForPair() {
  addForm.reset();
  SIDES.forEach(listCandidates);
  byId("confirm-add").disabled = !chosenEnds().every(Boolean);
  byId("add-dialog").showModal();
  addForm.elements.suspectWords.focus();
}

export function startAddingPairs() {
  byId("add-pair").addEventListener("click", askForPair);
  byId("cancel-add").addEventListener("click", () => byId("add-dialog").close());
  addForm.addEventListener("input", ({ target }) => {
    const side = SIDE_NAMES.findIndex((name) => target.name === `${name}Words`);
    if (side >= 0) listCandidates(side);
    byId("confirm-add").disabled = !chosenEnds().every(Boolean);
  });
  addForm.addEventListener("submit", (event) => {
    event.preventDefault();
    const pair = pairOf(chosenEnds());
    decide(pair, { verdict: "accepted" });
    byId("add-dialog").close();
    applyFilters();
    goToPair(pair);
  });
}
