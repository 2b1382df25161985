// Pointing at a word or node lights its partner, and the words and nodes of both.

import { SIDES } from "./data.js";

export const wordKey = (side, token) => `word-${side}-${token}`;
export const nodeKey = (side, node) => `node-${side}-${node}`;

const wordsOfNode = (evidence, side, node) =>
  evidence.analyses[side].graph.nodes[node].tokens.map((token) => wordKey(side, token));

const counterparts = (couples, side, index) =>
  couples.filter((ends) => ends[side] === index).map((ends) => ends[1 - side]);

function aroundNode(evidence, side, node) {
  const partners = counterparts(evidence.nodePairs, side, node).map((other) => [1 - side, other]);
  return [[side, node], ...partners].flatMap((place) => [
    nodeKey(...place),
    ...wordsOfNode(evidence, ...place),
  ]);
}

function aroundWord(evidence, side, token) {
  const linked = counterparts(evidence.links.map((link) => link.ends), side, token);
  const words = [wordKey(side, token), ...linked.map((other) => wordKey(1 - side, other))];
  const nodes = SIDES.flatMap((each) =>
    (evidence.analyses[each].graph?.nodes ?? []).flatMap((_, node) =>
      wordsOfNode(evidence, each, node).some((key) => words.includes(key)) ? nodeKey(each, node) : [],
    ),
  );
  return [...words, ...nodes];
}

function keysLitBy(target, evidence) {
  if (target.dataset.lights) return target.dataset.lights.split(" ");
  const [kind, side, index] = target.dataset.key.split("-");
  return (kind === "node" ? aroundNode : aroundWord)(evidence, Number(side), Number(index));
}

/** Inside `area`, `data-key` says what an element is, and `data-lights` what it points at. */
export function enablePointing(area, evidence) {
  const light = (element) => {
    const target = element?.closest("[data-key], [data-lights]");
    const keys = new Set(target ? keysLitBy(target, evidence) : []);
    for (const each of area.querySelectorAll("[data-key]")) {
      each.classList.toggle("lit", keys.has(each.dataset.key));
    }
  };
  for (const name of ["mouseover", "focusin"]) {
    area.addEventListener(name, (event) => light(event.target));
  }
  for (const name of ["mouseleave", "focusout"]) area.addEventListener(name, () => light(null));
}
