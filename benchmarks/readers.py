"""Check that formats, scans and splitting do not change what is found.

Usage: python benchmarks/readers.py DATA, where DATA/books holds the books named below, and
each folder of DATA/pitfalls/cases a suspect, a source and what to expect of them.
"""

import argparse
import json
import re
import time
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

import quasiphrase
from quasiphrase.data.document import Sentence
from quasiphrase.data.tables import Column, read_table
from quasiphrase.parsers.sentences.corpus import read_corpus

PLACE_TOLERANCE = 0.01
BOILERPLATE = re.compile(r"gutenberg|\be-?(book|text)s?\b|copyright|donations|^produced by", re.I)


def best_matches(suspect: Path, source: Path) -> list[tuple[Sentence, Sentence]]:
    """Return each suspect sentence with its best match, strongest first."""
    findings = quasiphrase.find(suspect, source, top=1)
    return [(match.suspect, match.source) for match in findings.matches]


def likeness(one: str, other: str) -> float:
    """Return the share of the shorter text's letters that the other has, in order."""
    first, second = (re.sub(r"\W", "", text.lower()) for text in (one, other))
    blocks = SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks()
    shared = sum(block.size for block in blocks if block.size > 2)
    return shared / max(min(len(first), len(second)), 1)


def check_formats(data: Path) -> None:
    """Match Ricci against Marriott in three formats."""
    books = data / "books"
    runs = {
        kind: best_matches(books / "prince-ricci.txt", books / f"prince-marriott.{kind}")
        for kind in ("txt", "html", "epub")
    }
    best = [{ricci.start: found.clean for ricci, found in run} for run in runs.values()]
    answers = [[run[start] for run in best] for start in best[0]]
    identical = sum(len(set(texts)) == 1 for texts in answers)
    print(f"Identical best match in text, HTML and EPUB: {identical / len(answers):.1%}")
    for kind, run in runs.items():
        count = sum(bool(BOILERPLATE.search(f"{a.text} {b.text}")) for a, b in run[:100])
        print(f"Boilerplate among the top 100 pairs, {kind}: {count}")


def check_scans(data: Path) -> None:
    """Match two scans of one book, each against the other."""
    scans = [data / f"books/palmer-remember-ocr-{letter}.txt" for letter in "ab"]
    lengths = [read_corpus(scan).sentences[-1].end for scan in scans]
    for one, other in ((0, 1), (1, 0)):
        pairs = [p for p in best_matches(scans[one], scans[other]) if len(p[0].text.split()) >= 8]
        found = sum(
            abs(a.start / lengths[one] - b.start / lengths[other]) < PLACE_TOLERANCE
            and likeness(a.clean, b.clean) > 0.5
            for a, b in pairs
        )
        print(f"{scans[one].name} finds its own place: {found / len(pairs):.1%} of {len(pairs)}")


def check_splitting(data: Path) -> None:
    """Count the known borrowings whose phrase lies within one sentence of the body."""
    books = data / "books"
    for name, column in (("sterne-tristram", "sterne_phrase"), ("burton-anatomy", "burton_phrase")):
        rows = read_table(books / "sterne-burton.tsv", [Column(column)]).rows
        started = time.perf_counter()
        sentences = read_corpus(books / f"{name}.txt").sentences
        seconds = time.perf_counter() - started
        whole = _count_whole([row[column] for row in rows], sentences)
        print(f"{name}: {len(sentences)} sentences in {seconds:.1f} s")
        print(f"{name}: {whole} of {len(rows)} known phrases lie within one sentence")


def _count_whole(phrases: Sequence[str], sentences: Sequence[Sentence]) -> int:
    body = [" ".join(sentence.text.split()) for sentence in sentences if sentence.part == "body"]
    return sum(any(phrase in text for text in body) for phrase in phrases)


def check_cases(data: Path) -> None:
    """Search each small case of old print or awkward markup."""
    matcher = quasiphrase.Matcher()
    suspects = sorted(data.glob("pitfalls/cases/*/suspect.*"))
    wrong = [path.parent.name for path in suspects if not _comes_out_right(path, matcher)]
    print(f"Cases that come out right: {len(suspects) - len(wrong)} of {len(suspects)}", *wrong)


def _comes_out_right(suspect: Path, matcher: quasiphrase.Matcher) -> bool:
    expected = json.loads(suspect.with_name("expect.json").read_text(encoding="utf-8"))
    findings = quasiphrase.find(suspect, *suspect.parent.glob("source.*"), matcher=matcher)
    pairs = [[" ".join(s.text.split()) for s in (m.suspect, m.source)] for m in findings.matches]
    return (
        bool(pairs)
        and expected["suspect_contains"] in pairs[0][0]
        and expected["source_contains"] in pairs[0][1]
        and not any(words in source for words in expected.get("absent", ()) for _, source in pairs)
    )


def check_cost(data: Path) -> None:
    """Weigh reading against a whole search with no cache, in processor time."""
    books = [data / "books" / name for name in ("prince-ricci.txt", "prince-marriott.epub")]
    started = time.process_time()
    read_corpus(books)
    reading = time.process_time() - started
    started = time.process_time()
    quasiphrase.find(*books, matcher=quasiphrase.Matcher(cache=False))
    searching = time.process_time() - started
    print(f"Reading: {reading:.1f} s of {searching:.0f} s, {reading / searching:.1%}")


def main() -> None:
    checks = {"splitting": check_splitting, "formats": check_formats, "scans": check_scans}
    checks |= {"cases": check_cases, "cost": check_cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=checks)
    arguments = parser.parse_args()
    for name, check in checks.items():
        if arguments.only in (None, name):
            check(arguments.data)


if __name__ == "__main__":
    main()
