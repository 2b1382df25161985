"""Verdicts on related and unrelated texts, and the false-discovery rate against PAN's truth.

    python benchmarks/verdicts.py DATA [sample] [arguments] [books] [pan] [burton] [--screen]

With no part named, all are run. A second run takes its analyses and scores from the cache.
"""

import argparse
import math
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pan

from quasiphrase import Findings, Matcher, find
from quasiphrase.data import sample
from quasiphrase.data.tables import GROUP, SCORE, SENTENCE1, SENTENCE2, read_table
from quasiphrase.hybrid.search import screening

BOOKS = (
    ("prince-ricci.txt", "prince-marriott.txt", True),
    ("palmer-remember-ocr-a.txt", "prince-marriott.txt", False),
    ("camoes-lusiadas.txt", "joly-dialogue.txt", False),
    ("joly-dialogue.txt", "prince-marriott.txt", True),
)
BURTON = (("sterne-tristram.txt", "burton-anatomy.txt", True),)
SAMPLE_LANGUAGES = (("en", "en"), ("fr", "en"), ("en", "pt"), ("pt", "fr"))
CLOSE, ARGUMENTS_EACH = 0.5, 120
RATES = (0.01, 0.05, 0.1, 0.2)
PARTS = ("sample", "arguments", "books", "pan", "burton")


def show(name: str, findings: Findings, wanted: bool) -> None:
    """Print one verdict beside the right one."""
    (verdict,) = findings.sources
    mark = "right" if verdict.related is wanted else "WRONG"
    passages = f"p={verdict.p_value or 1:.2g}, {len(findings.passages)} passages"
    print(f"{mark}  {name}: related={verdict.related}, {passages}. {verdict.reason}", flush=True)


def dealt_arguments(table: Path) -> Iterator[tuple[str, tuple[list[str], list[str]]]]:
    """Deal each topic's sentences into two texts, with no pair rated close between them."""
    topics: defaultdict[str, set[str]] = defaultdict(set)
    close: defaultdict[str, set[str]] = defaultdict(set)
    for row in read_table(table, [SENTENCE1, SENTENCE2, SCORE, GROUP]).rows:
        one, other = row["sentence1"], row["sentence2"]
        topics[row["group"]] |= {one, other}
        if row.number("score") >= CLOSE:
            close[one].add(other)
            close[other].add(one)
    for topic, sentences in topics.items():
        texts: tuple[list[str], list[str]] = ([], [])
        for sentence in random.Random(0).sample(sorted(sentences), len(sentences)):
            shorter, longer = sorted(texts, key=len)
            if len(shorter) < ARGUMENTS_EACH and close[sentence].isdisjoint(longer):
                shorter.append(sentence)
        yield topic, texts


def judge_arguments(data: Path, matcher: Matcher) -> None:
    """Texts on one topic must not be related."""
    for topic, texts in dealt_arguments(data / "pairs" / "bws-arguments" / "test.tsv"):
        show(topic, find_in(*texts, matcher), False)


def find_in(suspect: list[str], source: list[str], matcher: Matcher) -> Findings:
    """Search two lists of sentences as two texts."""
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "one.txt"), Path(folder, "other.txt")
        for path, sentences in zip(paths, (suspect, source), strict=True):
            path.write_text("\n\n".join(sentences), encoding="utf-8")
        return find(*paths, matcher=matcher)


def judge_pan(data: Path, items: list[pan.Item], matcher: Matcher) -> None:
    """Count verdicts, and the best matches that lie outside every case at each estimated rate."""
    verdicts: defaultdict[bool, list[bool]] = defaultdict(list)
    best: list[tuple[float, bool]] = []
    for item in items:
        corpus = data / pan.CORPUS
        paths = corpus / "susp" / item.pair.suspect, corpus / "src" / item.pair.source
        findings = find(*paths, top=1, keep_all=True, matcher=matcher)
        verdicts[bool(item.cases)].append(findings.sources[0].related is True)
        for match in findings.matches:
            spans = (match.suspect.start, match.suspect.end), (match.source.start, match.source.end)
            if match.fdr is not None:
                best.append((match.fdr, any(pan.overlap(spans, case) for case in item.cases)))
    for name, said in (("false alarms", verdicts[False]), ("found", verdicts[True])):
        print(f"PAN {name}: {sum(said)} of {len(said)} ({sum(said) / max(1, len(said)):.1%})")
    for rate in RATES:
        truths = [true for estimate, true in best if estimate <= rate]
        actual = truths.count(False) / max(1, len(truths))
        error = math.sqrt(rate * (1 - rate) / max(1, len(truths)))
        found = f"{len(truths)} matches, {actual:.1%} false (standard error {error:.1%})"
        print(f"PAN estimated rate at most {rate:.0%}: {found}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--effort", default="normal")
    parser.add_argument("--screen", action="store_true", help="treat each suspect as a long book")
    pan.add_options(parser)
    arguments = parser.parse_args()
    if arguments.screen:
        screening.LONG_SUSPECT = screening.LONG_WHEN_THRIFTY = 0
    data, parts = arguments.data, arguments.parts or PARTS
    matcher = Matcher(effort=arguments.effort)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"unknown part: {', '.join(unknown)}")
    for ours, theirs in SAMPLE_LANGUAGES if "sample" in parts else ():
        findings = find(sample.reworking_path(ours), sample.essay_path(theirs), matcher=matcher)
        show(f"sample, {ours} against {theirs}", findings, True)
    if "arguments" in parts:
        judge_arguments(data, matcher)
    for suspect, source, wanted in BOOKS * ("books" in parts) + BURTON * ("burton" in parts):
        findings = find(data / "books" / suspect, data / "books" / source, matcher=matcher)
        show(f"{suspect} against {source}", findings, wanted)
    if "pan" in parts:
        judge_pan(data, pan.read_half(data, arguments.half, arguments.pairs), matcher)


if __name__ == "__main__":
    main()
