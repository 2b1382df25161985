// The panel of a pair's graphs: meaning, grammar or PENMAN.

import { grammarView, meaningView } from "./alignment.js";
import { drawDiagram } from "./diagram.js";
import { html, onWidthChange } from "./dom.js";
import { saveSvg } from "./save-svg.js";
import { penman } from "./tree.js";

const unavailable = (text) => html("p", { class: "aside" }, text);

const GRAPH_VIEWS = {
  "Meaning graphs": (evidence, room) =>
    evidence.analyses.every((analysis) => analysis.graph)
      ? drawDiagram(meaningView(evidence), room, "The two meaning graphs, aligned")
      : unavailable("The meaning graphs are unavailable, as a sentence could not be parsed."),
  "Dependency trees": (evidence, room) =>
    evidence.analyses.every(({ tokens }) => tokens.some((token) => token.head >= 0 && /\p{L}/u.test(token.text)))
      ? drawDiagram(grammarView(evidence), room, "The two dependency trees, aligned")
      : unavailable("A sentence has no dependency tree."),
  PENMAN: (evidence) =>
    html("div", { class: "two-up" }, evidence.analyses.map(({ graph }) =>
      graph ? html("pre", { tabindex: 0 }, penman(graph)) : unavailable("No graph."))),
};

/** Add the panel to `parent`, which must be in the page, since drawing needs its width. */
export function addGraphPanel(parent, evidence) {
  const canvas = html("div", { class: "graph-canvas" });
  const save = html("button", { class: "plain", click: () => saveSvg(canvas.firstChild, "graphs") }, "Save as SVG");
  const tabs = Object.keys(GRAPH_VIEWS).map((name) => html("button", { click: () => show(name) }, name));
  let chosen = tabs[0].textContent;
  function show(name) {
    chosen = name;
    for (const tab of tabs) tab.setAttribute("aria-pressed", tab.textContent === name);
    canvas.replaceChildren(GRAPH_VIEWS[name](evidence, canvas.clientWidth));
    save.hidden = canvas.firstChild.tagName !== "svg";
  }
  parent.append(html("div", { class: "graphs" }, html("div", { class: "tabs" }, tabs, save), canvas));
  show(chosen);
  onWidthChange(canvas, () => show(chosen));
}
