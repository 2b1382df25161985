// Review decisions: kept in the browser, and attached to sentences by their words.
// A record has the columns of the exported table (see exchange.js).

import { SIDES, SIDE_NAMES, locationOf, pairs, searchable, sides } from "./data.js";
import { announce } from "./dom.js";
import { folded, oneLine } from "./format.js";

export const DECISION_FORMAT = "quasiphrase-decisions/1";
const STORAGE_PREFIX = `${DECISION_FORMAT} `;

export const decisionEvents = new EventTarget();
/** Pairs that a reader joined, or that an earlier run listed and this one does not. */
export const addedPairs = [];

const recordOfPair = new Map();
const storageKeysOfPair = new Map();
/** Decisions on these documents whose sentences this page does not hold, by storage key. */
const detached = new Map();
const undoStack = [];
const lookups = { pairs: null, sentences: null };

const endsKey = (ends) => `${ends[0].index} ${ends[1].index}`;
const isBlank = ({ verdict, grade, note }) => !verdict && !grade && !note;

/** Short, since a browser gives all local files about 5 MB between them. */
function storageKey(record) {
  const digest = (text) => [...folded(text)].reduce((sum, letter) => (31 * sum + letter.codePointAt(0)) | 0, 0);
  const place = (name) => [record[`${name}_document`], record[`${name}_start`], digest(record[`${name}_text`])];
  return STORAGE_PREFIX + JSON.stringify(SIDE_NAMES.map(place));
}

/** Return false, having said so, if the browser refuses its storage or has filled it. */
function useStorage(action) {
  try {
    action(localStorage);
    return true;
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    announce("This browser cannot keep decisions. Export them before you close the page.");
    return false;
  }
}

function listedPair(ends) {
  lookups.pairs ??= new Map(pairs.map((pair) => [endsKey(pair.ends), pair]));
  return lookups.pairs.get(endsKey(ends));
}

/** The pair of two sentences, which is added if the search did not list it. */
export function pairOf(ends) {
  if (!listedPair(ends)) {
    addedPairs.push({ ends, elsewhere: [] });
    lookups.pairs.set(endsKey(ends), addedPairs.at(-1));
  }
  return listedPair(ends);
}

function sentencesByWords({ sentences }) {
  const found = new Map();
  for (const sentence of sentences) {
    const words = searchable(sentence);
    if (!found.has(words)) found.set(words, []);
    found.get(words).push(sentence);
  }
  return found;
}

/** The sentences with the record's words, the nearest in a document of its name first. */
function findSentences(record, side) {
  const field = (name) => record[`${SIDE_NAMES[side]}_${name}`];
  lookups.sentences ??= sides.map(sentencesByWords);
  const distance = (sentence) =>
    (sentence.document.name === field("document") ? 0 : 1e12) +
    Math.abs(sentence.start - (Number(field("start")) || 0));
  const candidates = lookups.sentences[side].get(folded(field("text"))) ?? [];
  return [...candidates].sort((a, b) => distance(a) - distance(b));
}

function describePair(pair) {
  const record = { format: DECISION_FORMAT };
  for (const name of ["score", "wording", "fdr"]) record[name] = String(pair[name] ?? "");
  pair.ends.forEach((sentence, side) => {
    const { name, author, title, translator, date, language } = sentence.document;
    const facts = {
      text: oneLine(sentence.text), document: name, author, title, translator, date, language,
      location: [locationOf(sentence), sentence.caution].filter(Boolean).join(", "),
      start: sentence.start, end: sentence.start + Array.from(sentence.text).length,
    };
    for (const [fact, value] of Object.entries(facts)) record[`${SIDE_NAMES[side]}_${fact}`] = String(value);
  });
  return record;
}

export const decisionOf = (pair) => recordOfPair.get(pair) ?? { verdict: "", grade: "", note: "" };

function keep(pair, { verdict, grade, note }) {
  const record = { ...describePair(pair), verdict, grade, note, saved: Date.now() };
  const key = storageKey(record);
  const stale = (storageKeysOfPair.get(pair) ?? []).filter((each) => each !== key);
  storageKeysOfPair.set(pair, [key]);
  if (isBlank(record)) recordOfPair.delete(pair);
  else recordOfPair.set(pair, record);
  return useStorage((storage) => {
    if (isBlank(record)) storage.removeItem(key);
    else storage.setItem(key, JSON.stringify(record));
    for (const each of stale) storage.removeItem(each);
  });
}

const notify = (pair) => decisionEvents.dispatchEvent(new CustomEvent("change", { detail: pair }));

export function decide(pair, change) {
  const last = undoStack.at(-1);
  const stillTyping = "note" in change && last?.pair === pair && last.typing;
  if (!stillTyping) undoStack.push({ pair, before: decisionOf(pair), typing: "note" in change });
  keep(pair, { ...decisionOf(pair), ...change });
  notify(pair);
}

/** Take back the last decision, and return its pair. */
export function undoDecision() {
  const last = undoStack.pop();
  if (!last) return null;
  keep(last.pair, last.before);
  notify(last.pair);
  return last.pair;
}

function pairOfRecord(record) {
  const [[suspect], sources] = SIDES.map((side) => findSentences(record, side));
  if (!suspect || !sources.length) return null;
  // A run lists a repeated source sentence at one of its places, and not always the same one.
  const listed = sources.map((source) => listedPair([suspect, source])).find(Boolean);
  return listed ?? pairOf([suspect, sources[0]]);
}

/** Take in records from a file. Those whose sentences are not here are kept for the next export. */
export function importDecisions(records) {
  const outcome = { attached: 0, stored: true };
  for (const record of records.filter((each) => !isBlank(each))) {
    const pair = pairOfRecord(record);
    if (pair) outcome.attached += 1;
    else detached.set(storageKey(record), record);
    const stored = pair
      ? keep(pair, record)
      : useStorage((storage) => storage.setItem(storageKey(record), JSON.stringify(record)));
    outcome.stored &&= stored;
  }
  notify(null);
  return { ...outcome, detached: detached.size };
}

/** Every report in this browser shares the store, so only decisions on these texts are taken. */
export function loadDecisions() {
  const stored = [];
  useStorage((storage) => {
    for (const key of Object.keys(storage).filter((each) => each.startsWith(STORAGE_PREFIX))) {
      stored.push([key, JSON.parse(storage.getItem(key))]);
    }
  });
  const names = sides.map((side) => new Set(side.documents.map((each) => each.name)));
  const concernsThisRun = (record) =>
    SIDES.every((side) => names[side].has(record[`${SIDE_NAMES[side]}_document`]));
  for (const collection of [recordOfPair, storageKeysOfPair, detached]) collection.clear();
  for (const [key, record] of stored.sort((a, b) => (a[1].saved ?? 0) - (b[1].saved ?? 0))) {
    const pair = pairOfRecord(record);
    if (pair) {
      recordOfPair.set(pair, { ...record, ...describePair(pair) });
      storageKeysOfPair.set(pair, [...(storageKeysOfPair.get(pair) ?? []), key]);
    } else if (concernsThisRun(record)) {
      detached.set(key, record);
    }
  }
  notify(null);
}

/** All decisions, in the suspect's order, and then those that have lost their sentences. */
export function allDecisions() {
  const inOrder = [...recordOfPair].sort(([a], [b]) =>
    a.ends[0].index - b.ends[0].index || a.ends[1].index - b.ends[1].index);
  return [...inOrder.map(([, record]) => record), ...detached.values()];
}

export const detachedCount = () => detached.size;
