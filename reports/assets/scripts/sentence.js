// A sentence with its linked words marked, and the line that cites it.

import { locationOf } from "./data.js";
import { html } from "./dom.js";
import { wordKey } from "./pointing.js";

/** Verse keeps its line ends. */
export function markedSentence(sentence, side, evidence) {
  const words = markedWords(sentence, side, evidence);
  return sentence.verse ? html("span", { class: "verse" }, words) : words;
}

function markedWords(sentence, side, evidence) {
  if (!evidence) return [sentence.text];
  const { characters, tokens } = evidence.analyses[side];
  // Of a word's several links, the first is the strongest.
  const links = new Map(evidence.links.map((link) => [link.ends[side], link]).reverse());
  const isKept = (index) => ["same", "inflected"].includes(links.get(index)?.kind);
  const pieces = [];
  let cursor = 0;
  const upTo = (end) => characters.slice(cursor, (cursor = Math.max(cursor, end))).join("");
  for (const token of tokens) {
    const link = links.get(token.index);
    const attributes = {
      "data-key": wordKey(side, token.index),
      class: link && `link ${link.kind}${link.minor ? " minor" : ""}`,
      title: link && (link.path || link.kind),
    };
    const gap = upTo(token.start);
    const joined = gap && isKept(token.index - 1) && isKept(token.index);
    pieces.push(joined ? html("span", { class: "kept-gap" }, gap) : gap, html("span", attributes, upTo(token.end)));
  }
  return [...pieces, upTo(characters.length)];
}

export function citation(sentence) {
  const speaker = sentence.speaker && `spoken by ${sentence.speaker}`;
  return [sentence.document.heading, locationOf(sentence), speaker].filter(Boolean).join(" · ");
}

/** The speaker's name, where it is not that of the sentence beside it. */
export const speakerLabel = (sentence, beside) =>
  sentence?.speaker && sentence.speaker !== beside?.speaker && html("span", { class: "speaker" }, `${sentence.speaker}: `);

export const tag = (text) => text && html("span", { class: "tag" }, text);
