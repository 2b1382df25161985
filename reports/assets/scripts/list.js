// The list of pairs, a page at a time, with one pair current.

import { closeCard, openCard, pairCard } from "./card.js";
import { threshold, withheld } from "./data.js";
import { decisionEvents, isDecided } from "./decisions.js";
import { byId, html } from "./dom.js";
import { chooseReview, filterEvents, selection, setBounds } from "./filters.js";
import { counted, grouped, percent } from "./format.js";
import { reviewControls, showDecision } from "./review.js";

const PAGE_SIZE = 25;
const LEAST_IN_SIGHT = 20;
const list = { pairs: [], index: 0, page: -1, cards: new Map(), evidenceShown: true, readPassage: null };

export const currentPair = () => list.pairs[list.index];
export const currentCard = () => list.cards.get(currentPair());

function listCard(pair, index) {
  const card = pairCard(pair, { controls: reviewControls(pair, () => list.readPassage(pair)) });
  showDecision(card, pair);
  const choose = () => {
    if (index === list.index) return;
    // Closing the pair above would move this one from under the pointer.
    const top = card.getBoundingClientRect().top;
    makeCurrent(index);
    scrollBy(0, card.getBoundingClientRect().top - top);
  };
  card.addEventListener("click", () => card.isConnected && getSelection().isCollapsed && choose());
  card.addEventListener("keyup", ({ key }) => key === "Tab" && choose());
  return card;
}

function drawPage(page) {
  const first = page * PAGE_SIZE;
  const onPage = list.pairs.slice(first, first + PAGE_SIZE);
  list.page = page;
  list.cards = new Map(onPage.map((pair, offset) => [pair, listCard(pair, first + offset)]));
  byId("pair-list").replaceChildren(...list.cards.values());
  byId("pager").hidden = list.pairs.length <= PAGE_SIZE;
  byId("page-range").textContent =
    `${grouped(first + 1)}–${grouped(first + onPage.length)} of ${grouped(list.pairs.length)}`;
  byId("previous-page").disabled = page === 0;
  byId("next-page").disabled = first + PAGE_SIZE >= list.pairs.length;
}

function makeCurrent(index) {
  list.index = Math.max(0, Math.min(index, list.pairs.length - 1));
  const page = Math.floor(list.index / PAGE_SIZE);
  if (page !== list.page) drawPage(page);
  for (const [pair, card] of list.cards) {
    const isCurrent = pair === currentPair();
    card.classList.toggle("current", isCurrent);
    if (isCurrent && list.evidenceShown) openCard(card, pair);
    else closeCard(card);
  }
}

export function moveBy(step) {
  makeCurrent(list.index + step);
  currentCard()?.focus({ preventScroll: true });
  currentCard()?.scrollIntoView();
}

/** Whether some of a card's two sentences can be read, below the bar at the top. */
function isInSight(card) {
  const bar = document.querySelector("nav").getBoundingClientRect().bottom;
  return [...card.querySelectorAll(".sentences .cell")].some((cell) => {
    const { top, bottom } = cell.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, bar) > LEAST_IN_SIGHT;
  });
}

/** If the current pair is out of sight, turn to one in sight or scroll back, and return true. */
export function turnToSight() {
  if (isInSight(currentCard())) return false;
  const [seen] = [...list.cards].find(([, card]) => isInSight(card)) ?? [currentPair()];
  goToPair(seen);
  return true;
}

/** An added pair leaves the list with its decision. */
function dropRemoved() {
  const stays = (pair) => pair.score !== undefined || isDecided(pair);
  if (list.pairs.every(stays)) return;
  const index = list.pairs.slice(0, list.index).filter(stays).length;
  selection.shown = selection.shown.filter(stays);
  Object.assign(list, { pairs: list.pairs.filter(stays), page: -1 });
  byId("count").replaceChildren(...countLine());
  makeCurrent(index);
}

/** Go to a pair. One that the filters hide is put at the head of the list until they change. */
export function goToPair(pair) {
  if (!list.pairs.includes(pair)) Object.assign(list, { pairs: [pair, ...list.pairs], page: -1 });
  moveBy(list.pairs.indexOf(pair) - list.index);
}

export function toggleEvidence() {
  list.evidenceShown = !list.evidenceShown;
  moveBy(0);
}

function countLine() {
  const { shown, pool, score } = selection;
  const weakest = shown.reduce((least, pair) => (pair.score < least.score ? pair : least), { score: Infinity });
  const weaker = pool.filter((pair) => pair.score < score).length;
  const doubtful = pool.filter((pair) => pair.doubtful).length;
  const count = threshold === null
    ? `No pair stands out from chance. The ${counted(shown.length, "nearest pair")} below ${shown.length > 1 ? "are only leads" : "is only a lead"}.`
    : `${counted(shown.length, "pair")}.`;
  return [
    shown.length ? count : "No pair passes the filters.",
    weakest.fdr != null ? ` Estimated false-discovery rate down to this score: ${percent(weakest.fdr)}. ` : " ",
    weaker ? html("button", { class: "plain", click: () => setBounds({ score: 0 }) }, `Show ${grouped(weaker)} weaker`) : "",
    withheld && (!weaker || score < threshold) ? html("a", { href: "#left-out" }, `${counted(withheld, "weaker pair")} left out of this page`) : "",
    doubtful && !shown[0]?.doubtful
      ? html("button", { class: "plain", click: () => chooseReview("doubtful") }, `${counted(doubtful, "decision")} on another version of the texts`) : "",
  ];
}

export function startList(readPassage) {
  list.readPassage = readPassage;
  filterEvents.addEventListener("change", () => {
    Object.assign(list, { pairs: selection.shown, page: -1 });
    byId("count").replaceChildren(...countLine());
    makeCurrent(0);
  });
  decisionEvents.addEventListener("change", () => list.cards.forEach(showDecision));
  decisionEvents.addEventListener("clear", dropRemoved);
  for (const [id, step] of [["previous-page", -1], ["next-page", 1]]) {
    byId(id).addEventListener("click", () => moveBy((list.page + step) * PAGE_SIZE - list.index));
  }
}
