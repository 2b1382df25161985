"""Compile a WordNet and its translations into a folder of tables."""

import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from quasiphrase.errors import InputError
from quasiphrase.parsers.lexicon.base_forms import fold
from quasiphrase.parsers.lexicon.wordnet import ENGLISH_TABLE, WordList, WordNet
from quasiphrase.parsers.lexicon.wordnet_reader import read_wordnet

# Each source keeps a file of its own, because their licences differ.
WORD_LISTS = {
    "fr-wolf": "fra/wn-data-fra.tab",
    "pt-openwordnet": "por/wn-data-por.tab",
    "it-multiwordnet": "ita/wn-data-ita.tab",
    "es-mcr": "mcr/wn-data-spa.tab",
    "fr-wiktionary": "wikt/wn-wikt-fra.tab",
    "pt-wiktionary": "wikt/wn-wikt-por.tab",
    "it-wiktionary": "wikt/wn-wikt-ita.tab",
    "es-wiktionary": "wikt/wn-wikt-spa.tab",
    "de-wiktionary": "wikt/wn-wikt-deu.tab",
}
_OFFSETS_OF_WORD_LISTS = "WordNet 3.0"
_MAX_WORDS = 3
_PLACES = ("", "dict", "wordnet", "corpora/wordnet", "nltk_data/corpora/wordnet")
_ARCHIVES = ("wordnet.zip", "omw-*.zip", "extended_omw.zip")


def compile_wordnet(source: Path, target: Path, fallback: Path | None = None) -> WordNet:
    """Write the tables of the WordNet at *source* into the folder *target*.

    A word list that is not beside it is carried over from the tables in *fallback*.
    """
    with _unpacked(source) as roots:
        database = _find_database(roots, source)
        wordnet, concepts = read_wordnet(database)
        wordnet.write(target / ENGLISH_TABLE)
        missing = []
        for name, place in WORD_LISTS.items():
            found = [path for root in (*roots, database.parent) for path in _lists(root, place)]
            if found and wordnet.source == _OFFSETS_OF_WORD_LISTS:
                _read_word_list(found[0], concepts).write(target / f"{name}.npz")
            else:
                missing.append(f"{name}.npz")
    if fallback and missing:
        renumbered = _matching_concepts(WordNet.read(fallback / ENGLISH_TABLE), wordnet)
        for name in missing:
            _renumber(WordList.read(fallback / name), renumbered).write(target / name)
    return wordnet


@contextmanager
def _unpacked(source: Path) -> Iterator[list[Path]]:
    """Yield the folders to search. nltk's downloader leaves its corpora zipped."""
    if not source.exists():
        raise InputError("no such folder", source)
    archives = [source] if source.is_file() else []
    for pattern in _ARCHIVES:
        archives += [*source.glob(pattern), *source.glob(f"corpora/{pattern}")]
    with tempfile.TemporaryDirectory() as scratch:
        for archive in archives:
            try:
                with zipfile.ZipFile(archive) as opened:
                    opened.extractall(scratch)
            except zipfile.BadZipFile as error:
                raise InputError("neither a folder nor a whole zip archive", archive) from error
        yield [source, Path(scratch)]


def _find_database(roots: Sequence[Path], source: Path) -> Path:
    for root in roots:
        for folder in [*(root / place for place in _PLACES), *sorted(root.glob("*"))]:
            if (folder / "data.noun").is_file():
                return folder
    raise InputError(
        "no WordNet here. Give the folder that holds data.noun, or an nltk_data folder", source
    )


def _lists(root: Path, place: str) -> list[Path]:
    return sorted([*root.glob(f"*omw*/{place}"), *root.glob(f"corpora/*omw*/{place}")])


def _read_word_list(path: Path, concepts: dict[str, int]) -> WordList:
    """Read one of Open Multilingual Wordnet's tab files, leaving out its glosses."""
    try:
        header, *lines = path.read_text(encoding="utf-8-sig").splitlines()
    except ValueError as error:
        raise InputError("this word list is empty, or is not in UTF-8", path) from error
    words: dict[str, set[int]] = defaultdict(set)
    # The Spanish Wiktionary file also holds Albanian, under that language's code.
    labels = ("lemma", f"{path.stem.rpartition('-')[2]}:lemma")
    for fields in (line.split("\t") for line in lines):
        if len(fields) < 3 or fields[1] not in labels:
            continue
        concept = concepts.get(fields[0].replace("-s", "-a"))
        parts = fold(fields[2]).split()
        if concept is not None and 0 < len(parts) <= _MAX_WORDS:
            words[" ".join(parts)].add(concept)
    return WordList.of(header.lstrip("# ").split("\t")[0], words)


def _matching_concepts(old: WordNet, new: WordNet) -> dict[int, int]:
    """Pair the concepts of two versions: by their words, and then their neighbours' words too."""
    matches = {}
    for with_neighbours in (False, True):
        places = _unique(_descriptions(new, with_neighbours))
        for description, concept in _unique(_descriptions(old, with_neighbours)).items():
            if description in places:
                matches[concept] = places[description]
    return matches


def _descriptions(wordnet: WordNet, with_neighbours: bool) -> list[Hashable]:
    concepts = range(len(wordnet.classes))
    words = [frozenset(map(wordnet.word, wordnet.members[concept])) for concept in concepts]
    around = [wordnet.broader[c] + wordnet.similar[c] if with_neighbours else [] for c in concepts]
    return [
        (wordnet.word_class(c), words[c], frozenset(words[other] for other in around[c]))
        for c in concepts
    ]


def _unique(descriptions: list[Hashable]) -> dict[Hashable, int]:
    counts = Counter(descriptions)
    return {each: place for place, each in enumerate(descriptions) if counts[each] == 1}


def _renumber(words: WordList, numbers: dict[int, int]) -> WordList:
    concepts = {
        word: {numbers[concept] for concept in words.concepts[place] if concept in numbers}
        for place, word in enumerate(words.words)
    }
    return WordList.of(words.source, concepts)
