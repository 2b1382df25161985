// The report: starts each part, and wires the buttons that stand in the templates.

import { startAddingPairs } from "./add-pair.js";
import { exportAppendix } from "./appendix.js";
import { exportBibliography } from "./bibliography.js";
import { decidedPairs, decisionEvents, decisionOf, loadDecisions, recordOf } from "./decisions.js";
import { announce, byId } from "./dom.js";
import { exportTable } from "./exchange.js";
import { chooseSource, setBounds, startFilters } from "./filters.js";
import { grouped } from "./format.js";
import { startImports } from "./import.js";
import { startKeys } from "./keys.js";
import { startList } from "./list.js";
import { startMap } from "./map.js";
import { readPassageOf, startPassages } from "./passages.js";
import { startPlot } from "./plot.js";
import { saveSvg } from "./save-svg.js";

const withVerdict = (verdict) =>
  decidedPairs().filter((pair) => !pair.doubtful && decisionOf(pair).verdict === verdict);

function showTally() {
  const counts = ["accepted", "rejected"].map((verdict) => `${grouped(withVerdict(verdict).length)} ${verdict}`);
  byId("filters").querySelector("[value=doubtful]").hidden = !decidedPairs().some((pair) => pair.doubtful);
  byId("tally").textContent = counts.join(" · ");
}

function onEach(selector, action) {
  for (const element of document.querySelectorAll(selector)) {
    element.addEventListener("click", () => action(element.dataset));
  }
}

function exportAccepted(write) {
  const records = withVerdict("accepted").map(recordOf);
  if (records.length) write(records);
  else announce("No pair has been accepted yet.");
}

function wireButtons() {
  onEach("#export-decisions", () => exportTable(decidedPairs().map(recordOf), "decisions.csv"));
  onEach("#export-accepted", () => exportAccepted((records) => exportTable(records, "accepted.csv")));
  onEach("#export-appendix", () => exportAccepted(exportAppendix));
  onEach("[data-bibliography]", (data) => exportAccepted((records) => exportBibliography(records, data.bibliography)));
  onEach("[data-export]", (data) => saveSvg(byId(data.export).firstChild, data.export));
  onEach("[data-score]", (data) => {
    setBounds({ score: Number(data.score) });
    byId("pairs").scrollIntoView();
  });
  onEach("[data-source]", (data) => {
    if (chooseSource(data.source)) byId("overview").scrollIntoView();
    else announce("This page holds no pair from that source.");
  });
}

decisionEvents.addEventListener("change", showTally);
addEventListener("storage", loadDecisions);
startList(readPassageOf);
startPassages();
startMap();
startPlot();
startAddingPairs();
startImports();
startKeys();
wireButtons();
loadDecisions();
startFilters();
