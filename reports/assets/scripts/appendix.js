// The accepted pairs as a document to print, or to open in a word processor.

import { SIDE_NAMES, methods } from "./data.js";
import { byId, download, html } from "./dom.js";
import { counted, scoreText } from "./format.js";
import { referenceOf, withoutUnderscores } from "./references.js";

/** Plain texts mark italics with underscores. A word processor keeps line ends only as elements. */
function typeset(text) {
  const lines = (part) => withoutUnderscores(part).split("\n").map((line, index) => [index > 0 && html("br"), line]);
  const parts = text.split(/(?<![\p{L}\p{N}_])_(?=[^\s_])([^_]+)_(?![\p{L}\p{N}_])/u);
  return parts.map((part, index) => (index % 2 ? html("i", {}, lines(part)) : lines(part)));
}

function quotedCell(record, side) {
  const { text, title, authors, translators, date, locator, speaker } = referenceOf(record, side);
  const listed = (names) => new Intl.ListFormat("en-GB").format(names);
  const ending = [
    translators.length > 0 && `, trans. ${listed(translators)}`,
    date && (/[([]/.test(date) ? `, ${date}` : ` (${date})`),
    locator && `, ${locator}`,
    speaker && `, spoken by ${speaker}`,
  ].filter(Boolean).join("");
  return html("td", {},
    html("p", { class: "quotation" }, typeset(text)),
    html("p", { class: "reference" },
      authors.length > 0 && `${listed(authors)}, `, html("cite", {}, title), ending, !/[.?!]$/.test(ending || title) && "."));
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
