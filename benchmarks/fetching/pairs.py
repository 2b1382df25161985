"""Turn published sets of sentence pairs and word links into the lines of our files."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from xml.etree import ElementTree


def _row(*cells: object) -> str:
    return "\t".join(" ".join(str(cell).split()) for cell in cells)


def _tab_rows(text: str) -> list[list[str]]:
    return [line.split("\t") for line in text.split("\n") if line]


def _letters(*sentences: str) -> str:
    return re.sub(r"[^\w\t]", "", _row(*sentences).lower())


def stsb(text: str, split: str, genres: Mapping[str, int]) -> Iterator[str]:
    """The originals leave the genre out, but are sorted by it."""
    groups = [genre for genre, size in genres.items() for _ in range(size)]
    for number, (one, two, score) in enumerate(csv.reader(io.StringIO(text))):
        yield _row(f"{split}-{number}", one, two, score, groups[number])


def mrpc(text: str) -> Iterator[str]:
    for label, id1, id2, one, two in _tab_rows(text)[1:]:
        yield _row(f"{id1}-{id2}", one, two, label)


def paws(text: str, translated: str = "", in_translated: bool = False) -> Iterator[str]:
    """Keep the pairs that are among those *translated* for PAWS-X, or the others."""
    known = {_letters(*row) for row in _tab_rows(translated)}
    for number, one, two, label in _tab_rows(text)[1:]:
        if (_letters(one, two) in known) == in_translated:
            yield _row(number, one, two, label)


def parade(text: str, split: str) -> Iterator[str]:
    for number, (_, label, term, one, two) in enumerate(_tab_rows(text)[1:]):
        yield _row(f"{split}-{number}", one, two, label, term)


def assin(text: str) -> Iterator[str]:
    for pair in ElementTree.fromstring(text):
        facts, sentences = pair.attrib, {side.tag: side.text for side in pair}
        kind = facts["entailment"].lower()
        label = int(kind == "paraphrase")
        yield _row(facts["id"], sentences["t"], sentences["h"], facts["similarity"], label, kind)


def semrel(text: str) -> Iterator[str]:
    for row in csv.DictReader(io.StringIO(text)):
        one, two = row["Text"].strip().split("\n")
        yield _row(row["PairID"], one, two, row["Score"])


def arguments(text: str, topics: Sequence[str]) -> Iterator[str]:
    for number, row in enumerate(csv.DictReader(io.StringIO(text))):
        if (topic := row["topic"].lower()) in topics:
            score = round(float(row["regression_label"]), 4)
            yield _row(number, row["sentence_1"], row["sentence_2"], score, topic)


def alignments(mtref: str, sure: str = "[]", either: str = "[]", *, split: str) -> Iterator[str]:
    """Join MTRef to Edinburgh, which has a file of *sure* links and one of *either* kind."""
    for number, row in enumerate(_tab_rows(mtref)):
        yield _alignment(f"mtref-{split}-{number}", row[1].lower(), row[3].lower(), row[7], row[8])
    for pair, loose in zip(json.loads(sure), json.loads(either), strict=True):
        sentences = pair["source"], pair["target"]
        yield _alignment(
            f"edinburgh-{pair['id']}", *sentences, pair["sureAlign"], loose["sureAlign"]
        )


def _alignment(name: str, one: str, two: str, sure: str, possible: str) -> str:
    def links(text: str) -> set[tuple[int, ...]]:
        return {tuple(map(int, link.split("-"))) for link in text.split()}

    record = {
        "id": name,
        "tokens1": one.split(),
        "tokens2": two.split(),
        "sure": sorted(links(sure)),
        "possible": sorted(links(possible) - links(sure)),
    }
    return json.dumps(record, ensure_ascii=False)
