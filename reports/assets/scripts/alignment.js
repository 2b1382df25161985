// What the diagram shows of two aligned graphs: one item a row, and what each shares.

import { SIDES } from "./data.js";
import { nodeKey, wordKey } from "./pointing.js";
import { attributeWords, conceptWords, roleWords } from "./roles.js";
import { descendants, spanningTrees } from "./tree.js";

const isNegation = ({ role, value }) => role === "polarity" && value === "-";

export function meaningView({ analyses, nodePairs, links }) {
  const graphs = analyses.map((analysis) => analysis.graph);
  const alike = (ends) => {
    const [one, other] = ends.map((node, side) => graphs[side].nodes[node]);
    const linked = ({ ends: [a, b], kind }) =>
      kind !== "opposite" && one.tokens.includes(a) && other.tokens.includes(b);
    const hasValue = (node) => node.attributes.some((attribute) => !isNegation(attribute));
    const values = (node) => node.attributes.map(attributeWords).sort().join();
    if (one.attributes.some(isNegation) !== other.attributes.some(isNegation)) return false;
    if (links.some(linked)) return true;
    const valued = hasValue(one) || hasValue(other);
    return conceptWords(one.concept) === conceptWords(other.concept) &&
      (!valued || values(one) === values(other));
  };
  const describe = (side, { node, edge, inverted }) => {
    const { concept, attributes } = graphs[side].nodes[node];
    const details = attributes.filter((attribute) => !isNegation(attribute)).map(attributeWords);
    const shown = concept === "name" && details.length ? [] : [conceptWords(concept)];
    return {
      key: nodeKey(side, node),
      label: [...shown, details.join(" ")].filter(Boolean).join(": "),
      negated: attributes.some(isNegation),
      role: edge ? roleWords(edge.role, graphs[side].nodes[edge.head].concept, inverted) : "",
      title: (edge ? `:${edge.role}${inverted ? "-of" : ""} ` : "") + concept,
    };
  };
  return arrange(graphs, nodePairs.map((ends) => ({ ends, alike: alike(ends) })), describe);
}

export function grammarView({ analyses, links }) {
  const graphs = analyses.map(({ tokens }) => ({
    root: Math.max(0, tokens.findIndex((token) => token.head < 0)),
    nodes: tokens.map((token) => ({
      tokens: [token.index],
      hidden: !/[\p{L}\p{N}]/u.test(token.text),
    })),
    edges: tokens
      .filter((token) => token.head >= 0)
      .map((token) => ({ head: token.head, role: token.relation, tail: token.index })),
  }));
  const describe = (side, { node, edge }) => {
    const { text, relation } = analyses[side].tokens[node];
    return { key: wordKey(side, node), label: text, role: edge ? relation : "", title: relation };
  };
  const couples = links.map(({ ends, kind }) => ({ ends, alike: kind !== "opposite" }));
  return arrange(graphs, couples, describe);
}

/** List a tree from the top down, each branch's children in the order that `rank` gives. */
function listed(roots, graph, rank) {
  const visit = (branch, parent) => {
    if (graph.nodes[branch.node].hidden && !branch.children.length) return [];
    const item = { ...branch, parent };
    let last = -1;
    const children = branch.children
      .map((child) => ({ child, rank: (last = rank(child) ?? last) }))
      .sort((a, b) => a.rank - b.rank);
    return [item, ...children.flatMap(({ child }) => visit(child, item))];
  };
  return roots.flatMap((root) => visit(root, null));
}

/** The middle of the values that `valueOf` gives for the nodes under a branch. */
function middleOf(branch, valueOf) {
  const nodes = descendants(branch).filter((each) => !each.repeat).map((each) => each.node);
  const values = nodes.map(valueOf).filter((value) => value != null).sort((a, b) => a - b);
  return values[values.length >> 1];
}

/** The suspect's branches follow its words, and the source's follow their partners. */
function arrange(graphs, couples, describe) {
  const partners = SIDES.map((side) => new Map(couples.map(({ ends }) => [ends[side], ends[1 - side]])));
  const placeIn = (items) => new Map(items.flatMap((item, place) => (item.repeat ? [] : [[item.node, place]])));
  const left = listed(spanningTrees(graphs[0]), graphs[0], (branch) =>
    middleOf(branch, (node) => graphs[0].nodes[node].tokens[0]),
  );
  const leftPlaces = placeIn(left);
  const right = listed(spanningTrees(graphs[1]), graphs[1], (branch) =>
    middleOf(branch, (node) => leftPlaces.get(partners[1].get(node))),
  );
  const columns = [left, right];
  const places = [leftPlaces, placeIn(right)];
  const joins = couples
    .map(({ ends, alike }) => ({ alike, ends: ends.map((node, side) => places[side].get(node)) }))
    .filter(({ ends }) => !ends.includes(undefined))
    .sort((a, b) => a.ends[0] - b.ends[0]);
  columns.forEach((items, side) => {
    const isEchoed = ({ head, role, tail }) => graphs[1 - side].edges.some((edge) =>
      edge.role === role && edge.head === partners[side].get(head) && edge.tail === partners[side].get(tail));
    for (const item of items) {
      const number = joins.findIndex(({ ends }) => ends[side] === places[side].get(item.node));
      Object.assign(item, describe(side, item), {
        number: number + 1,
        state: number < 0 ? "alone" : joins[number].alike ? "shared" : "differs",
        sharedEdge: Boolean(item.edge && isEchoed(item.edge)),
      });
    }
  });
  return { columns, joins };
}
