// The controls that accept, reject, grade and annotate one pair.

import { clearDecision, decide, decisionOf, isBlank } from "./decisions.js";
import { html } from "./dom.js";

export const GRADES = [
  "unrelated", "same topic", "some of the idea", "the main idea", "nearly the same", "the same meaning",
];

export function reviewControls(pair, readPassage) {
  const verdictButton = (verdict, label, key) =>
    html("button", {
      "data-verdict": verdict, "aria-keyshortcuts": key, title: `Key: ${key}`,
      click: () => decide(pair, { verdict: decisionOf(pair).verdict === verdict ? "" : verdict }),
    }, label);
  return html("div", { class: "review" },
    html("button", { class: "plain clear", "aria-keyshortcuts": "x", title: "Key: x", click: () => clearDecision(pair) },
      pair.score === undefined ? "Remove" : "Clear"),
    html("button", { class: "plain", click: readPassage }, pair.passage?.pairs.length > 1 ? "Passage" : "Context"),
    html("input", {
      class: "note", type: "text", placeholder: "Note", "aria-label": "Note",
      input: ({ target }) => decide(pair, { note: target.value }),
    }),
    html("select", { class: "grade", "aria-label": "Grade", change: ({ target }) => decide(pair, { grade: target.value }) },
      html("option", { value: "" }, "Grade"),
      GRADES.map((meaning, grade) => html("option", { value: grade }, `${grade} ${meaning}`))),
    verdictButton("accepted", "Accept", "a"),
    verdictButton("rejected", "Reject", "r"));
}

export const remarksOf = ({ verdict, grade, note }) =>
  [verdict, grade && `grade ${grade}`, note].filter(Boolean).join(" · ");

export function showDecision(card, pair) {
  const { verdict, grade, note } = decisionOf(pair);
  card.dataset.verdict = verdict;
  card.dataset.remarks = remarksOf(decisionOf(pair));
  card.querySelector(".clear").hidden = pair.score !== undefined && isBlank(decisionOf(pair));
  for (const button of card.querySelectorAll("button[data-verdict]")) {
    button.setAttribute("aria-pressed", button.dataset.verdict === verdict);
  }
  card.querySelector(".grade").value = grade && Math.round(grade);
  const noteField = card.querySelector(".note");
  if (noteField.value !== note) noteField.value = note;
}
