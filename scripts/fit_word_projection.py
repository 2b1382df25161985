"""Fit the projection that reduces word states to 128 dimensions.

    python scripts/fit_word_projection.py DATA

The parser and the ranker read its output, so both must be fitted again afterwards.
"""

import argparse
import gzip
import json
import random
import re
from pathlib import Path

import numpy as np

from quasiphrase.cores import usable_cores
from quasiphrase.parsers import encoders
from quasiphrase.parsers.encoders.default import DefaultEncoder
from quasiphrase.parsers.encoders.default_words import ASSET, WordProjection

WORD = re.compile(r"\w+")


def sample_texts(data: Path, chance: random.Random) -> list[str]:
    """Draw news, speeches, fiction, polemic and verse in three languages."""
    texts = []
    for name in ("llm-news", "soteu", "wikipedia"):
        graphs = gzip.decompress((data / f"amr/silver/{name}.amr.gz").read_bytes()).decode()
        texts += chance.sample(re.findall(r"^# ::snt (.+)$", graphs, re.MULTILINE), 400)
    for name in ("sterne-tristram", "joly-dialogue", "camoes-lusiadas"):
        book = " ".join((data / f"books/{name}.txt").read_text(encoding="latin-1").split())
        texts += chance.sample(re.findall(r"(?<=[.?!] )[A-Z][^.?!]{40,200}[.?!]", book), 250)
    for name in ("themes-en", "themes-fr", "themes-pt"):
        lines = (data / f"retrieval/{name}/corpus.jsonl").read_text(encoding="utf-8").splitlines()
        texts += [json.loads(line)["text"] for line in chance.sample(lines, 200)]
    return texts


def main() -> None:
    """Fit the projection and write it into the package."""
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    texts = sample_texts(arguments.parse_args().data, random.Random(0))
    encodings = DefaultEncoder(threads=usable_cores()).encode(texts)
    states = [
        encoding.words([word.span() for word in WORD.finditer(text)]).meaning
        for text, encoding in zip(texts, encodings, strict=True)
    ]
    projection = WordProjection.fit(np.concatenate(states))
    (Path(encoders.__file__).parent / ASSET).write_bytes(projection.to_bytes())


if __name__ == "__main__":
    main()
