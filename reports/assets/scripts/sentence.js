// A sentence with its linked words marked, and the line that cites it.

import { locationOf } from "./data.js";
import { html } from "./dom.js";
import { wordKey } from "./pointing.js";

export function markedSentence(sentence, side, evidence) {
  if (!evidence) return [sentence.text];
  const { characters, tokens } = evidence.analyses[side];
  const links = new Map(evidence.links.map((link) => [link.ends[side], link]));
  const pieces = [];
  let cursor = 0;
  const upTo = (end) => characters.slice(cursor, (cursor = Math.max(cursor, end))).join("");
  for (const token of tokens) {
    const link = links.get(token.index);
    const attributes = {
      "data-key": wordKey(side, token.index),
      class: link && `link ${link.kind}`,
      title: link && (link.path || link.kind),
    };
    pieces.push(upTo(token.start), html("span", attributes, upTo(token.end)));
  }
  return [...pieces, upTo(characters.length)];
}

export function citation(sentence) {
  return [sentence.document.heading, locationOf(sentence)].filter(Boolean).join(" · ");
}

export const tag = (text) => text && html("span", { class: "tag" }, text);
