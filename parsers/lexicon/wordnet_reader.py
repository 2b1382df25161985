"""Read WordNet's database files, through nltk, into our table."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nltk.data
import numpy as np
from nltk.corpus.reader import CorpusReader, WordNetCorpusReader
from nltk.corpus.reader.wordnet import Lemma, Synset, WordNetError

from quasiphrase.errors import InputError
from quasiphrase.parsers.lexicon.tables import Ragged
from quasiphrase.parsers.lexicon.wordnet import WordNet

_CLASS_OF = {"n": 0, "v": 1, "a": 2, "s": 2, "r": 3}
_PARTS = ("noun", "verb", "adj", "adv")
_LEXICOGRAPHER_FILES = 45
# nltk reports a damaged database in all of these ways.
_DAMAGE = (WordNetError, ValueError, LookupError, AssertionError, AttributeError, StopIteration)


class _Reader(WordNetCorpusReader):
    """Reads a WordNet that is not nltk's own download, and may lack the files that we can spare."""

    def map_wn(self, version: str = "wordnet") -> None:
        """Skip the mapping to nltk's own copy, which need not be installed."""

    def open(self, file: str) -> Any:
        if not Path(self.root, file).exists():
            if file == "lexnames":
                return io.StringIO("".join(f"{n} {n} 0\n" for n in range(_LEXICOGRAPHER_FILES)))
            if file == "cntlist.rev" or file.endswith(".exc"):
                return io.StringIO()
        return super().open(file)


@contextmanager
def _opened(folder: Path) -> Iterator[_Reader]:
    # nltk reads only from the folders on its data path.
    root = str(folder.resolve())
    nltk.data.path.append(root)
    try:
        yield _Reader(root, CorpusReader(root, []))
    except _DAMAGE as error:
        raise InputError(f"nltk cannot read this WordNet: {error}", folder) from error
    finally:
        nltk.data.path.remove(root)


def read_wordnet(folder: Path) -> tuple[WordNet, dict[str, int]]:
    """Return the WordNet in *folder*, and its concepts by offset, as in ``02084071-n``."""
    needed = [f"{kind}.{part}" for kind in ("index", "data") for part in _PARTS]
    if missing := [name for name in needed if not (folder / name).is_file()]:
        raise InputError(f"this WordNet lacks {', '.join(missing)}", folder)
    with _opened(folder) as reader:
        synsets = [synset for pos in "nvar" for synset in reader.all_synsets(pos)]
        if not synsets:
            raise InputError("this WordNet holds no words", folder)
        concepts = {_offset(synset): concept for concept, synset in enumerate(synsets)}
        return _compile(reader, synsets, concepts), concepts


def _offset(synset: Synset) -> str:
    return f"{synset.offset():08d}-{synset.pos().replace('s', 'a')}"


def _word(name: str) -> str:
    return name.lower().replace("_", " ")


def _compile(reader: _Reader, synsets: list[Synset], concepts: dict[str, int]) -> WordNet:
    names = sorted(set(reader.all_lemma_names()), key=_word)
    concepts_of_word = [_ordered_concepts(reader, name, concepts) for name in names]
    pairs = [(_word(n), c) for n, row in zip(names, concepts_of_word, strict=True) for c in row]
    senses = {pair: sense for sense, pair in enumerate(pairs)}

    def sense_of(lemma: Lemma) -> int:
        return senses[_word(lemma.name()), concepts[_offset(lemma.synset())]]

    def between_concepts(*relations: Callable[[Synset], list[Synset]]) -> list[tuple[int, int]]:
        return [
            (concept, concepts[_offset(other)])
            for concept, synset in enumerate(synsets)
            for relation in relations
            for other in relation(synset)
        ]

    lemmas = [lemma for synset in synsets for lemma in synset.lemmas()]

    def between_senses(*relations: Callable[[Lemma], list[Lemma]]) -> Ragged:
        edges = [
            (sense_of(lemma), sense_of(other))
            for lemma in lemmas
            for relation in relations
            for other in relation(lemma)
        ]
        return _adjacency(_both_ways(edges), len(senses))

    tagged = _tag_counts(reader)
    counts = np.zeros(len(senses), np.uint16)
    for lemma in lemmas:
        counts[sense_of(lemma)] = min(tagged.get(lemma.key(), 0), np.iinfo(np.uint16).max)
    broader = between_concepts(Synset.hypernyms, Synset.instance_hypernyms)
    similar = between_concepts(
        Synset.similar_tos, Synset.also_sees, Synset.verb_groups, Synset.causes, Synset.entailments
    )
    return WordNet(
        source=f"WordNet {reader.get_version() or 'of unknown version'}",
        words=[_word(name) for name in names],
        senses=Ragged.of(concepts_of_word),
        counts=counts,
        classes=np.array([_CLASS_OF[synset.pos()] for synset in synsets], np.uint8),
        members=Ragged.of([list(dict.fromkeys(map(sense_of, s.lemmas()))) for s in synsets]),
        broader=_adjacency(broader, len(synsets)),
        similar=_adjacency(_both_ways(similar), len(synsets)),
        derived=between_senses(Lemma.derivationally_related_forms, Lemma.pertainyms),
        opposite=between_senses(Lemma.antonyms),
        irregular=_irregular_forms(reader),
    )


def _ordered_concepts(reader: _Reader, name: str, concepts: dict[str, int]) -> list[int]:
    # `synsets` would add the senses of the word's own base forms.
    lemmas = reader.lemmas(name)
    return list(dict.fromkeys(concepts[_offset(lemma.synset())] for lemma in lemmas))


def _both_ways(edges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    return edges + [(end, start) for start, end in edges]


def _adjacency(edges: Sequence[tuple[int, int]], size: int) -> Ragged:
    rows: list[list[int]] = [[] for _ in range(size)]
    for start, end in sorted(set(edges)):
        rows[start].append(end)
    return Ragged.of(rows)


def _rows(reader: _Reader, file: str) -> list[list[str]]:
    with reader.open(file) as stream:
        return [line.split() for line in stream.read().splitlines() if line.strip()]


def _tag_counts(reader: _Reader) -> dict[str, int]:
    # `Lemma.count` searches the file anew for each of 200,000 lemmas.
    return {key: int(count) for key, _, count in _rows(reader, "cntlist.rev")}


def _irregular_forms(reader: _Reader) -> dict[str, list[str]]:
    forms: dict[str, list[str]] = {}
    for part in _PARTS:
        for form, *bases in _rows(reader, f"{part}.exc"):
            known = forms.setdefault(_word(form), [])
            known += [base for base in map(_word, bases) if base not in known]
    return dict(sorted(forms.items()))
