// What a citation says about one side of a decided pair.

const peopleOf = (names) => names.split(";").map((name) => name.trim()).filter(Boolean);

/** Underscores that open or close italics go. One inside a word is part of it. */
export const withoutUnderscores = (text) =>
  text.replace(/(?<![\p{L}\p{N}_])_(?=[^\s_])|(?<=[^\s_])_(?![\p{L}\p{N}_])/gu, "");

export function referenceOf(record, side) {
  const field = (name) => record[`${side}_${name}`];
  return {
    text: field("text"),
    title: field("title") || field("document"),
    authors: peopleOf(field("author")),
    translators: peopleOf(field("translator")),
    date: field("date"),
    language: field("language"),
    locator: field("location") || `characters ${field("start")}–${field("end")}`,
    speaker: field("speaker"),
  };
}

/** A name as its `family` and `given` parts, or as a `literal` where there is no telling them apart. */
export function nameParts(name) {
  const [, before, suffix] = name.match(/^(.*?)(?:,? (Jr\.?|Sr\.?))?$/s);
  const [family, given, ...more] = before.split(",").map((part) => part.trim());
  const words = before.split(/\s+/);
  const undivided = /\s(of|the|and|&|et)\s|^(the|saint|st\.?)\s|\s[IVX]+$|[()]/i.test(name);
  if (undivided || more.length || (!given && words.length < 2)) return { literal: name };
  return given ? { family, given, suffix } : { family: words.at(-1), given: words.slice(0, -1).join(" "), suffix };
}
