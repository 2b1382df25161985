// The table of passages, and the view that sets one side by side.

import { SIDES, evidenceOf, locatorOf, neighbour, passages, sides } from "./data.js";
import { byId, html } from "./dom.js";
import { filterEvents, selection } from "./filters.js";
import { counted, grouped, scoreText, shortened } from "./format.js";
import { goToPair } from "./list.js";
import { enablePointing } from "./pointing.js";
import { alignedRows } from "./rows.js";
import { citation, markedSentence, speakerLabel, tag } from "./sentence.js";

const MARGIN_SENTENCES = 2;
const FIRST_PASSAGES = 6;
const MORE_PASSAGES = 50;
const passageDialog = byId("passage-dialog");

/** The passages of several pairs, one of which the filters let through. */
export function shownPassages() {
  const shown = new Set(selection.shown.map((pair) => pair.passage));
  return passages.filter((passage) => passage.pairs.length > 1 && shown.has(passage));
}

function stretchOf(members, side) {
  if (members[0].ends[side].position === undefined) return [members[0].ends[side]];
  const positions = members.map((pair) => pair.ends[side].position);
  const first = Math.max(0, Math.min(...positions) - MARGIN_SENTENCES);
  const last = Math.max(...positions) + MARGIN_SENTENCES;
  return members[0].ends[side].document.sentences.slice(first, last + 1).filter(Boolean);
}

function pairButton(pair, number) {
  const open = () => {
    passageDialog.close();
    goToPair(pair);
  };
  const title = pair.score === undefined ? "Open this pair" : `Open this pair: score ${scoreText(pair.score)}`;
  return html("button", { class: "pair-number", title, click: open }, number);
}

function passageRows(members, focus) {
  const stretches = SIDES.map((side) => stretchOf(members, side));
  const couples = members.map((pair) => pair.ends.map((end, side) => stretches[side].indexOf(end)));
  const rows = [];
  alignedRows(stretches.map((stretch) => stretch.length), couples).forEach((places, side) => {
    places.forEach((row, index) => ((rows[row] ??= [])[side] = stretches[side][index]));
  });
  return rows.map((sentences) => {
    const facing = members.find((pair) => SIDES.every((side) => pair.ends[side] === sentences[side]));
    const cells = SIDES.map((side) => {
      const own = members.filter((pair) => pair.ends[side] === sentences[side]);
      const known = own.map(evidenceOf).filter(Boolean);
      const evidence = known.length ? { ...known[0], links: known.flatMap(({ links }) => links) } : null;
      return html("div", { class: `cell side-${side} ${own.length ? "matched" : ""}` },
        own.map((pair) => pairButton(pair, members.indexOf(pair) + 1)),
        sentences[side] && speakerLabel(sentences[side], sentences[side] !== stretches[side][0] && neighbour(sentences[side], -1)),
        sentences[side] && [markedSentence(sentences[side], side, evidence), " ", tag(sentences[side].caution)]);
    });
    const row = html("div", { class: `row ${focus && sentences[0] === focus.ends[0] ? "focus" : ""}` }, cells);
    if (facing && evidenceOf(facing)) enablePointing(row, evidenceOf(facing));
    return row;
  });
}

function showSideBySide(members, focus) {
  const others = shownPassages();
  const place = others.indexOf(members[0].passage);
  for (const [id, step] of [["previous-passage", -1], ["next-passage", 1]]) {
    const other = place >= 0 && others[place + step];
    Object.assign(byId(id), { disabled: !other, onclick: () => showSideBySide(other.pairs) });
  }
  byId("passage-title").textContent =
    members.length > 1 ? `A passage of ${counted(members.length, "pair")}` : "A pair in its context";
  const heads = SIDES.map((side) => html("div", { class: `cell side-${side}` },
    html("span", { class: "side-name" }, ["Suspect", "Source"][side]), citation({ ...members[0].ends[side], speaker: "" })));
  byId("passage-text").replaceChildren(html("div", { class: "row cite" }, heads), ...passageRows(members, focus));
  if (!passageDialog.open) passageDialog.showModal();
  passageDialog.scrollTop = 0;
  passageDialog.querySelector(".focus")?.scrollIntoView({ block: "center" });
}

export const readPassageOf = (pair) => showSideBySide(pair.passage?.pairs ?? [pair], pair);

function passageLine({ pairs: members, score }) {
  const [suspect, source] = members[0].ends;
  const place = (sentence, side) =>
    [sides[side].documents.length > 1 && sentence.document.title, locatorOf(sentence)].filter(Boolean).join(", ");
  return html("tr", {},
    html("td", { class: "opening" },
      html("button", { class: "plain", click: () => showSideBySide(members) }, shortened(suspect.text, 62))),
    html("td", { class: "aside" }, place(suspect, 0)),
    html("td", { class: "aside" }, place(source, 1)),
    html("td", { class: "number" }, grouped(members.length)),
    html("td", { class: "number" }, scoreText(score)));
}

function listPassages(limit) {
  const shown = shownPassages();
  byId("passage-table").hidden = !shown.length;
  byId("passage-table").tBodies[0].replaceChildren(...shown.slice(0, limit).map(passageLine));
  const more = html("button", { class: "plain", click: () => listPassages(limit + MORE_PASSAGES) }, "Show more");
  byId("passage-count").replaceChildren(
    shown.length ? `${counted(shown.length, "passage")}. ` : "No run of pairs passes the filters.",
    shown.length > limit ? more : "");
}

export function startPassages() {
  filterEvents.addEventListener("change", () => listPassages(FIRST_PASSAGES));
}
