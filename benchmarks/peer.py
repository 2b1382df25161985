"""The alternative to quasiphrase: embed two texts in fp32, and take the top ten by cosine.

    python benchmarks/peer.py MODEL SUSPECT SOURCE

Each text is a file with one sentence a line.
"""

import sys
from pathlib import Path

from sentence_transformers import SentenceTransformer, util


def main(name: str, *paths: str) -> None:
    model = SentenceTransformer(name, device="cpu")
    texts = (Path(path).read_text(encoding="utf-8").splitlines() for path in paths)
    suspect, source = (model.encode(sentences, convert_to_tensor=True) for sentences in texts)
    for hits in util.semantic_search(suspect, source, top_k=10):
        print(*(hit["corpus_id"] for hit in hits))


if __name__ == "__main__":
    main(*sys.argv[1:])
