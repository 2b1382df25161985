// One pair: its two sentences, and beneath them, when it is open, the evidence.

import { scoreBars } from "./bars.js";
import { SIDES, evidenceOf, neighbour, quoted } from "./data.js";
import { html } from "./dom.js";
import { grouped, percent, scoreText, shortened } from "./format.js";
import { addGraphPanel } from "./graphs.js";
import { enablePointing, wordKey } from "./pointing.js";
import { citation, markedSentence, speakerLabel, tag } from "./sentence.js";

const CONTEXT_LENGTH = 260;
const PLACES_LISTED = 6;
const QUOTATION_TAGS = {
  scripture: "shared quotation from Scripture",
  quoted: "shared quotation",
  control: "also in the control texts",
};

const wordKeys = (tokens) =>
  tokens.flatMap((indexes, side) => indexes.map((token) => wordKey(side, token))).join(" ");

function sideBySide(kind, content) {
  const cells = SIDES.map((side) => html("div", { class: `cell side-${side}` }, content(side)));
  return html("div", { class: `row ${kind}` }, cells);
}

function contextText(sentence, step) {
  const other = neighbour(sentence, step);
  if (!other) return "";
  const text = quoted(other, " / ");
  const fromStart = step > 0 || text.length <= CONTEXT_LENGTH;
  const part = fromStart ? shortened(text, CONTEXT_LENGTH) : text.slice(-CONTEXT_LENGTH).replace(/^\S*\s/, "… ");
  return [speakerLabel(other, sentence), part];
}

function figures(pair) {
  if (pair.score === undefined) {
    const origin = pair.earlier?.score ? "from an earlier run" : "added in review";
    return html("p", { class: "figures" }, tag(pair.doubtful ? "on another version of the texts" : origin));
  }
  return html("p", { class: "figures" },
    html("strong", { class: "score", title: "Score" }, scoreText(pair.score)),
    html("span", {}, `wording ${pair.wording.toFixed(2)}`),
    pair.fdr !== null && html("span", {
      title: "The estimated share of chance matches among those at least this strong",
    }, `false discoveries ${percent(pair.fdr)}`),
    tag(QUOTATION_TAGS[pair.quotation] ?? pair.quotation));
}

/** `repeats` counts the other places where there are too many to list. */
function elsewhere({ elsewhere: places, repeats }) {
  if (!places.length) return null;
  const [first, rest] = [places.slice(0, PLACES_LISTED), places.slice(PLACES_LISTED)];
  const list = (sentences) => sentences.map(citation).join("; ");
  return html("div", { class: "elsewhere" }, `Also at: ${list(first)}`,
    rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length} more`), list(rest)),
    repeats > 0 && html("div", {}, `It stands at ${grouped(repeats)} other places in all; run.json lists them.`));
}

function account({ changes, links, doubts }) {
  const line = (label, text, tokens) =>
    html("li", { "data-lights": tokens && wordKeys(tokens), tabindex: tokens && 0 }, label, html("span", {}, text));
  const label = (text, kind) => html("span", { class: "kind" }, html("span", { class: kind }, text));
  const soft = links.filter((link) => link.path && !link.minor);
  return html("div", {},
    html("h3", {}, "From the source to the suspect"),
    html("ul", { class: "account changes" }, changes.map(({ kind, text, tokens }) => line(label(kind), text, tokens))),
    doubts.length > 0 && html("ul", { class: "account doubts" }, doubts.map((doubt) => line(label("doubt"), doubt))),
    soft.length > 0 && html("details", { open: soft.length <= 5 },
      html("summary", {}, `Why the words are linked (${soft.length})`),
      html("ul", { class: "account paths" }, soft.map(({ kind, path, ends }) =>
        line(label(kind, `link ${kind}`), path, ends.map((token) => [token]))))));
}

/** `controls` go in its head. `cited` is false for two sentences that come from no document. */
export function pairCard(pair, { controls = null, cited = true } = {}) {
  const evidence = evidenceOf(pair);
  const place = (side) => {
    const sentence = pair.ends[side];
    const name = html("span", { class: "side-name" }, ["Suspect", "Source"][side]);
    return [name, cited && citation(sentence), " ", tag(sentence.caution)];
  };
  const card = html("article", { class: "pair", tabindex: -1 },
    html("header", {}, figures(pair), controls),
    sideBySide("cite", place),
    sideBySide("context before", (side) => contextText(pair.ends[side], -1)),
    sideBySide("sentences", (side) => markedSentence(pair.ends[side], side, evidence)),
    sideBySide("context after", (side) => contextText(pair.ends[side], 1)),
    elsewhere(pair));
  if (evidence) enablePointing(card, evidence);
  return card;
}

export function openCard(card, pair) {
  if (card.classList.contains("open")) return;
  card.classList.add("open");
  const panel = html("div", { class: "evidence" });
  card.append(panel);
  const evidence = evidenceOf(pair);
  if (!evidence) {
    const reason = pair.score === undefined
      ? "This page does not list this pair among its matches."
      : "The evidence for this pair is left out, to keep the page small.";
    panel.append(html("p", { class: "aside" }, reason, " To see why it matches, give both sentences to ",
      html("code", {}, "quasiphrase compare --html"), "."));
    return;
  }
  const score = html("div", {}, html("h3", {}, "How the score adds up"), scoreBars(pair, evidence));
  panel.append(html("div", { class: "two-up" }, account(evidence), score));
  addGraphPanel(panel, evidence);
  // Short sentences stay in view above a tall graph, so that pointing can light their words.
  card.classList.toggle("pinned", card.querySelector(".sentences").offsetHeight < innerHeight * 0.35);
}

export function closeCard(card) {
  card.classList.remove("open", "pinned");
  card.querySelector(".evidence")?.remove();
}
