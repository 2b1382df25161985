// The report: starts each part, and wires the buttons that stand in the templates.

import { startAddingPairs } from "./add-pair.js";
import { exportAppendix } from "./appendix.js";
import { allDecisions, decisionEvents, detachedCount, loadDecisions } from "./decisions.js";
import { announce, byId } from "./dom.js";
import { exportTable, importFile } from "./exchange.js";
import { applyFilters, chooseSource, setBounds, startFilters } from "./filters.js";
import { grouped } from "./format.js";
import { startKeys } from "./keys.js";
import { startList } from "./list.js";
import { startMap } from "./map.js";
import { readPassageOf, startPassages } from "./passages.js";
import { startPlot } from "./plot.js";
import { saveSvg } from "./save-svg.js";

const withVerdict = (verdict) => allDecisions().filter((record) => record.verdict === verdict);

function showTally() {
  const counts = ["accepted", "rejected"].map((verdict) => `${grouped(withVerdict(verdict).length)} ${verdict}`);
  if (detachedCount()) counts.push(`${grouped(detachedCount())} on sentences not in this report`);
  byId("tally").textContent = counts.join(" · ");
}

function onEach(selector, action) {
  for (const element of document.querySelectorAll(selector)) {
    element.addEventListener("click", () => action(element.dataset));
  }
}

function exportAccepted(write) {
  const records = withVerdict("accepted");
  if (records.length) write(records);
  else announce("No pair has been accepted yet.");
}

function wireButtons() {
  onEach("#export-decisions", () => exportTable(allDecisions(), "decisions.csv"));
  onEach("#export-accepted", () => exportAccepted((records) => exportTable(records, "accepted.csv")));
  onEach("#export-appendix", () => exportAccepted(exportAppendix));
  onEach("#import-decisions", () => byId("import-file").click());
  onEach("[data-export]", (data) => saveSvg(byId(data.export).firstChild, data.export));
  onEach("[data-score]", (data) => {
    setBounds({ score: Number(data.score) });
    byId("pairs").scrollIntoView();
  });
  onEach("[data-source]", (data) => {
    if (chooseSource(data.source)) byId("overview").scrollIntoView();
    else announce("This page holds no pair from that source.");
  });
  byId("import-file").addEventListener("change", async ({ target }) => {
    if (target.files.length) await importFile(target.files[0]);
    target.value = "";
    applyFilters();
  });
}

decisionEvents.addEventListener("change", showTally);
addEventListener("storage", loadDecisions);
startList(readPassageOf);
startPassages();
startMap();
startPlot();
startAddingPairs();
startKeys();
wireButtons();
loadDecisions();
startFilters();
