"""Compile the WordNet tables that ship: ``python scripts/build_wordnet.py NLTK_DATA``.

NLTK_DATA holds nltk's corpora ``wordnet``, ``omw-1.4`` and ``extended_omw``.
"""

import argparse
from pathlib import Path

from quasiphrase.parsers.lexicon.lexicon import shipped_wordnet
from quasiphrase.parsers.lexicon.wordnet_compiler import compile_wordnet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path)
    compile_wordnet(parser.parse_args().nltk_data, shipped_wordnet())


if __name__ == "__main__":
    main()
