// The accepted pairs as a document to print, or to open in a word processor.

import { SIDE_NAMES, methods } from "./data.js";
import { byId, download, html } from "./dom.js";
import { counted, scoreText } from "./format.js";

function quotedCell(record, side) {
  const field = (name) => record[`${side}_${name}`];
  const place = field("location") || `characters ${field("start")}–${field("end")}`;
  return html("td", {},
    html("p", { class: "quotation" }, field("text")),
    html("p", { class: "reference" },
      field("author") && `${field("author")}, `,
      html("cite", {}, field("title") || field("document")),
      field("translator") && `, trans. ${field("translator")}`,
      field("date") && ` (${field("date")})`,
      `, ${place}.`));
}

function entry(record, index) {
  const score = Number(record.score.replace(",", "."));
  const remarks = [
    record.score ? `Score ${scoreText(score)}.` : "Added in review.",
    record.grade && `Graded ${record.grade} of 5.`,
    record.note,
  ];
  return html("tbody", {},
    html("tr", {}, html("th", { rowspan: 2 }, index + 1), SIDE_NAMES.map((side) => quotedCell(record, side))),
    html("tr", {}, html("td", { colspan: 2, class: "remarks" }, remarks.filter(Boolean).join(" "))));
}

export function exportAppendix(records) {
  const page = byId("appendix").content.cloneNode(true);
  page.querySelector(".count").textContent = `${counted(records.length, "pair")} accepted in review.`;
  page.querySelector("table").append(...records.map(entry));
  page.querySelector(".methods").textContent = methods;
  const head = html("head", {},
    html("meta", { charset: "utf-8" }), page.querySelector("title"), page.querySelector("style"));
  const root = html("html", { lang: "en" }, head, html("body", {}, page));
  download("appendix.html", "text/html", `<!doctype html>\n${root.outerHTML}`);
}
