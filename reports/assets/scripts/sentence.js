// A sentence with its linked words marked, and the line that cites it.

import { locationOf } from "./data.js";
import { html } from "./dom.js";
import { shortened } from "./format.js";
import { wordKey } from "./pointing.js";

export function markedSentence(sentence, side, evidence) {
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

/** On screen a long chapter heading is cut short. Exports have it whole. */
export function briefLocation(sentence) {
  if (!sentence.chapter) return locationOf(sentence);
  const chapter = sentence.chapter.length > 30 ? sentence.chapter.split(": ")[0] : sentence.chapter;
  return locationOf({ ...sentence, chapter: shortened(chapter, 40) });
}

export function citation(sentence) {
  return [shortened(sentence.document.heading, 70), briefLocation(sentence)].filter(Boolean).join(" · ");
}

export const tag = (text) => text && html("span", { class: "tag" }, text);
