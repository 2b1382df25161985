// Plain words for AMR's roles and concepts. The PENMAN view keeps the originals.

const ROLE_WORDS = {
  ARG0: "doer", ARG1: "acted on", ARG2: "to or with", ARG3: "involving", ARG4: "goal",
  ARG5: "involving", ARG6: "involving", accompanier: "with", beneficiary: "for",
  concession: "despite", condition: "if", "consist-of": "made of", consist: "makes up",
  degree: "how much", destination: "to", direction: "towards", domain: "said of",
  duration: "how long", extent: "how far", frequency: "how often", instrument: "tool",
  location: "place", manner: "how", mod: "quality", ord: "in order", path: "by way of",
  poss: "owner", quant: "amount", source: "from", subevent: "including", time: "when",
  topic: "about", "compared-to": "than", li: "item", polarity: "negation", mode: "mood",
};

const INVERSE_WORDS = {
  ARG0: "doer in", ARG1: "acted on in", ARG2: "involved in", ARG3: "involved in",
  ARG4: "goal of", domain: "is", mod: "describes", poss: "owns", time: "time of",
  manner: "way of", quant: "amount of", topic: "topic of", condition: "condition of",
  source: "source of", degree: "degree of", consist: "made of", duration: "length of",
  beneficiary: "gains by", concession: "and yet", accompanier: "goes with",
  destination: "end of", direction: "direction of", subevent: "part of",
};

/** Concepts that stand for a construction: a plain name, then their roles downwards and upwards. */
const CONSTRUCTIONS = {
  "cause-01": ["cause", { ARG0: "reason", ARG1: "result" }, { ARG0: "is the", ARG1: "has a" }],
  "contrast-01": ["but", { ARG1: "first", ARG2: "second" }],
  "possible-01": ["can", { ARG1: "what" }],
  "obligate-01": ["must", { ARG1: "who", ARG2: "what" }],
  "recommend-01": ["should", { ARG1: "what", ARG2: "who" }],
  "include-91": ["among", { ARG1: "some", ARG2: "of all" }],
  "have-degree-91": ["compare", { ARG1: "what", ARG2: "quality", ARG3: "how much", ARG4: "than" }],
  "have-quant-91": ["amount", { ARG1: "of", ARG2: "amount", ARG3: "how much", ARG4: "than" }],
  "have-org-role-91": ["office", { ARG0: "holder", ARG1: "in", ARG2: "title" }, { ARG0: "holds" }],
  "have-rel-role-91": ["relation", { ARG0: "who", ARG1: "of", ARG2: "as" }, { ARG0: "has" }],
  "have-condition-91": ["if", { ARG1: "then", ARG2: "if" }],
  "have-concession-91": ["although", { ARG1: "still", ARG2: "despite" }],
  "be-located-at-91": ["be at", { ARG1: "what", ARG2: "place" }],
  i: ["I", {}],
  "amr-unknown": ["what?", {}],
  "multi-sentence": ["clauses", {}],
  "date-entity": ["date", {}],
  "ordinal-entity": ["rank", {}],
};

const ordinal = (number) => number + (["st", "nd", "rd"][number - 1] ?? "th");

const lookUp = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);

export function conceptWords(concept) {
  return lookUp(CONSTRUCTIONS, concept)?.[0] ?? concept.replace(/-\d+$/, "").replaceAll("-", " ");
}

/** The role of an edge from `concept`, read downwards, or upwards if `inverted`. */
export function roleWords(role, concept, inverted) {
  const special = lookUp(lookUp(CONSTRUCTIONS, concept)?.[1] ?? {}, role);
  const listed = /^(op|snt)\d+$/.test(role) && (inverted ? "one" : ordinal(Number(role.replace(/\D+/, ""))));
  const words = listed || (lookUp(ROLE_WORDS, role) ?? role.replace(/^(prep|conj)-/, ""));
  if (!inverted) return special ?? words;
  return special ? lookUp(CONSTRUCTIONS[concept][2] ?? {}, role) ?? "part in" : lookUp(INVERSE_WORDS, role) ?? `${words} of`;
}

export function attributeWords({ role, value }) {
  const text = value.replace(/^"(.*)"$/s, "$1");
  return /^(op\d+|value|mode|quant)$/.test(role) ? text : `${roleWords(role, "", false)} ${text}`;
}
