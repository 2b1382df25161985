// Review decisions: making them, and taking them back.
// A cleared decision stays in the store as a blank, so that an older export cannot bring it back.

import { describePair, inOrder, isOnTheseFiles, pairsOfRecords } from "./attach.js";
import { announce } from "./dom.js";
import { DECISION_FORMAT, allStored, readStored, storageKey, writeStored } from "./store.js";

export const DECISION_FIELDS = ["verdict", "grade", "note"];
const UNDECIDED = { verdict: "", grade: "", note: "" };

export const decisionEvents = new EventTarget();

const decisions = new Map();
/** Where a pair's decision was stored when the page last looked. An edit of the text moves it. */
const keysOfPair = new Map();
const undoStack = [];

export const isBlank = (decision) => DECISION_FIELDS.every((name) => !decision[name]);
export const decisionOf = (pair) => decisions.get(pair) ?? UNDECIDED;
export const isDecided = (pair) => !isBlank(decisionOf(pair));

const decisionIn = ({ verdict, grade, note, saved }) => ({ verdict, grade, note, saved });
const byAge = (a, b) => (a.saved ?? 0) - (b.saved ?? 0);
const notify = (type = "change") => decisionEvents.dispatchEvent(new Event(type));

export const recordOf = (pair) => ({ format: DECISION_FORMAT, ...describePair(pair), ...decisionOf(pair) });

/** Ask the store, since another tab may have written without this one having heard yet. */
function latest(pair) {
  const keys = [...(keysOfPair.get(pair) ?? []), storageKey(describePair(pair))];
  const record = keys.map(readStored).filter(Boolean).sort(byAge).at(-1);
  if (record) return decisionIn(record);
  return keysOfPair.has(pair) ? UNDECIDED : decisionOf(pair);
}

function keep(pair, decision) {
  decisions.set(pair, decision);
  const record = recordOf(pair);
  const key = storageKey(record);
  if (writeStored(key, isBlank(decision) && !decision.saved ? null : record)) {
    for (const stale of keysOfPair.get(pair) ?? []) if (stale !== key) writeStored(stale, null);
  }
  keysOfPair.set(pair, [key]);
}

/** Later than the decision that it replaces, even if that came from a machine whose clock is ahead. */
export const timeAfter = (decision) => Math.max(Date.now(), (decision.saved ?? 0) + 1);

export function decide(pair, change) {
  const before = latest(pair);
  const after = { ...before, ...change, saved: timeAfter(before) };
  const typing = Object.keys(change).join() === "note";
  const last = undoStack.at(-1);
  if (typing && last?.typing && last.pair === pair && last.steps[0].after.saved === before.saved) last.steps[0].after = after;
  else undoStack.push({ pair, typing, steps: [{ pair, before, after }] });
  keep(pair, after);
  notify();
}

/** Clear the verdict, the grade and the note. An added pair goes with them. */
export function clearDecision(pair) {
  announce(`${pair.score === undefined ? "Pair removed" : "Decision cleared"}. Press u to undo.`);
  if (isDecided(pair)) decide(pair, UNDECIDED);
  notify("clear");
}

/** Replace the decisions of several pairs, as one step to undo. */
export function decideAll(changes) {
  const steps = changes.map(({ pair, after }) => ({ pair, before: latest(pair), after }));
  undoStack.push({ steps });
  for (const { pair, after } of steps) keep(pair, after);
  notify();
}

/**
 * Take back the last step, but for what another tab has changed since. Return its `pair`, unless
 * it was an import, and whether anything was `spared`.
 */
export function undoLast() {
  const last = undoStack.pop();
  if (!last) return null;
  let spared = false;
  for (const { pair, before, after } of last.steps) {
    const now = latest(pair);
    const untouched = DECISION_FIELDS.filter((name) => now[name] === after[name]);
    const changedSince = untouched.length < DECISION_FIELDS.length;
    const restored = Object.fromEntries(untouched.map((name) => [name, before[name]]));
    // An undone import leaves no trace, while an undone decision is itself the newest decision.
    keep(pair, last.pair || changedSince ? { ...now, ...restored, saved: timeAfter(now) } : before);
    spared ||= changedSince;
  }
  notify();
  notify("clear");
  return { pair: last.pair, spared };
}

/** Take from the shared store what is about these texts. Those made on these very files win. */
export function loadDecisions() {
  const stored = allStored();
  const found = pairsOfRecords(stored.map(([, record]) => record));
  const ours = stored
    .map(([key, record], row) => ({ key, record, pair: found[row], own: isOnTheseFiles(record) }))
    .filter(({ pair }) => pair)
    .sort((a, b) => a.own - b.own || byAge(a.record, b.record));
  decisions.clear();
  keysOfPair.clear();
  for (const { key, record, pair, own } of ours) {
    decisions.set(pair, decisionIn(record));
    if (own) keysOfPair.set(pair, [...(keysOfPair.get(pair) ?? []), key]);
  }
  notify();
}

/** In the suspect's order. */
export const decidedPairs = () =>
  [...decisions.keys()].filter(isDecided).sort((a, b) => inOrder(a.ends[0], b.ends[0]) || inOrder(a.ends[1], b.ends[1]));
