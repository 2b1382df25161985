// Reviewing from the keyboard.

import { askForPair } from "./add-pair.js";
import { decide, undoDecision } from "./decisions.js";
import { announce, byId } from "./dom.js";
import { currentCard, currentPair, goToPair, moveBy, toggleEvidence } from "./list.js";
import { readPassageOf } from "./passages.js";
import { GRADES } from "./review.js";

function judge(verdict) {
  announce(`Pair ${verdict}. Press u to undo.`);
  decide(currentPair(), { verdict });
  moveBy(1);
}

function undo() {
  const pair = undoDecision();
  if (pair) goToPair(pair);
  else announce("Nothing to undo.");
}

/** From the top of the page, the first step goes to the current pair and not past it. */
const stepForward = () => moveBy(currentCard().getBoundingClientRect().top > innerHeight ? 0 : 1);

const PAGE_KEYS = new Map([
  ["/", () => byId("filters").elements.text.focus()],
  ["?", () => byId("keys-dialog").showModal()],
  ["m", askForPair],
  ["u", undo],
]);

const PAIR_KEYS = new Map([
  ["j", stepForward],
  ["k", () => moveBy(-1)],
  ["a", () => judge("accepted")],
  ["r", () => judge("rejected")],
  ["n", () => currentCard().querySelector(".note").focus()],
  ["e", toggleEvidence],
  ["p", () => readPassageOf(currentPair())],
  ...GRADES.map((_, grade) => [String(grade), () => decide(currentPair(), { grade: String(grade) })]),
]);

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  if (target.matches("input:not([type=checkbox]), select:not(.grade)")) {
    if (key !== "Escape" && (key !== "Enter" || target.matches("select"))) return;
    event.preventDefault();
    target.blur();
    if (target.closest(".pair")) target.closest(".pair").focus({ preventScroll: true });
    else moveBy(0);
    return;
  }
  const action = PAGE_KEYS.get(key.toLowerCase()) ?? (currentPair() && PAIR_KEYS.get(key.toLowerCase()));
  if (!action) return;
  event.preventDefault();
  action();
}

export function startKeys() {
  document.addEventListener("keydown", onKey);
  byId("show-keys").addEventListener("click", PAGE_KEYS.get("?"));
}
