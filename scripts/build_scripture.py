"""Build hybrid/assets/scripture.bin, the table by which Bible quotations are recognised.

    bible -f gen1:1-rev22:21 > kjv.txt      # Debian's bible-kjv
    python scripts/build_scripture.py kjv.txt DATA/retrieval/{parallels,themes}-??/*.jsonl

A text file has one verse a line, after its reference. A JSONL file has one a record, as `text`.
Each goes in twice: as printed, which older indexes hold, and respelt, as `find` now reads it.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from quasiphrase.hybrid.judge.scripture import Scripture
from quasiphrase.parsers.sentences.corpus import ReadOptions, corpus_from_text

TARGET = Path(__file__).parent.parent / "hybrid" / "assets" / "scripture.bin"


def read_verses(path: Path) -> Iterator[str]:
    for line in path.read_text(encoding="utf-8").splitlines():
        yield json.loads(line)["text"] if path.suffix == ".jsonl" else line.partition(" ")[2]


def both_spellings(path: Path) -> list[str]:
    verses = list(read_verses(path))
    corpus = corpus_from_text("\n".join(verses), options=ReadOptions(split=False))
    return verses + [verse.clean for verse in corpus.sentences]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bibles", nargs="+", type=Path)
    verses = (verse for path in parser.parse_args().bibles for verse in both_spellings(path))
    TARGET.write_bytes(Scripture.build(verses).to_bytes())


if __name__ == "__main__":
    main()
