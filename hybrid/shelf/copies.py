"""Tells a suspect's own file, which is no source for it, from a copy, which is a finding."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from quasiphrase.data.document import Corpus, Document
from quasiphrase.hybrid.core.identity import same_files

Words = Sequence[str]

_RUN = 4  # words
_SHARE_OF_DRAFT = 0.5
# Another format, a byline or a few swapped words leave this much of a copy.
_SHARE_OF_COPY = 0.9
# A shorter text can be wholly a quotation.
_FEWEST_SENTENCES, _FEWEST_WORDS = 3, 40
_MOST_LONGER = 2  # A much longer source has the suspect as an extract.


def own_copies(suspect: Corpus, source: Corpus) -> dict[str, frozenset[str]]:
    """Name, for each suspect document, the sources that are its own file or a draft of it.

    Sources that are nothing else are searched for the suspect's echoes of itself.
    """
    ours, theirs = sentences_by_document(suspect), sentences_by_document(source)
    own = defaultdict(set)
    for one, other in same_files(suspect, source):
        if _is_draft(ours[one.name], theirs[other.name]):
            own[one.name].add(other.name)
    count = len(source.documents)
    return {name: frozenset(names) for name, names in own.items() if len(names) < count}


def without_own_copies(suspect: Corpus, source: Corpus) -> Corpus:
    """Drop the suspect's own file with a warning. That of one of several stays, for the others."""
    own = own_copies(suspect, source)
    if not own:
        return source
    if len(suspect.documents) > 1:
        note = (
            f"{len(own)} of the suspect documents are also among the sources. "
            "None was compared with itself."
        )
        return Corpus(source.documents, source.sentences, (*source.warnings, note))
    (skipped,) = own.values()
    notes = [
        f"{name} is the suspect's own file, and was skipped. "
        "To find its echoes of itself, name it as the only source."
        for name in sorted(skipped)
    ]
    return Corpus(
        tuple(document for document in source.documents if document.name not in skipped),
        tuple(sentence for sentence in source.sentences if sentence.document not in skipped),
        (*source.warnings, *notes),
    )


def whole_copies(
    suspect: Corpus, source: Corpus, likely: Iterable[tuple[str, str]]
) -> dict[str, tuple[str, ...]]:
    """Name, for each source, the suspects that are copies of it, among the *likely* pairs."""
    ours, theirs = sentences_by_document(suspect), sentences_by_document(source)
    # By its text, since a large index hands over only some sentences of a source.
    documents = {document.name: document for document in source.documents}
    own = {(one.name, other.name) for one, other in same_files(suspect, source)}
    copies = defaultdict(list)
    for one, other in sorted(set(likely) - own):
        size = sum(map(len, ours[one]))
        if not size / _MOST_LONGER <= _size(documents[other]) <= size * _MOST_LONGER:
            continue
        words = _words(ours[one])
        long_enough = len(ours[one]) >= _FEWEST_SENTENCES or len(words) >= _FEWEST_WORDS
        if long_enough and share(words, _words(theirs[other])) >= _SHARE_OF_COPY:
            copies[other].append(one)
    return {name: tuple(names) for name, names in copies.items()}


def share(words: Words, others: Words) -> float:
    """Return the share of *words* that lie in a run of four which *others* has too.

    >>> share("so the mill burned down".split(), "the mill burned down in May".split())
    0.8
    """
    known = set(_runs(others))
    starts = (start for start, run in enumerate(_runs(words)) if run in known)
    return len({start + step for start in starts for step in range(_RUN)}) / max(len(words), 1)


def sentences_by_document(corpus: Corpus) -> defaultdict[str, list[str]]:
    """Return the clean sentences of each document."""
    sentences = defaultdict(list)
    for sentence in corpus.sentences:
        sentences[sentence.document].append(sentence.clean)
    return sentences


def _is_draft(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    return ours == theirs or share(_words(ours), _words(theirs)) >= _SHARE_OF_DRAFT


def _runs(words: Words) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(_RUN)), strict=False)


def _words(sentences: Sequence[str]) -> Words:
    return re.findall(r"[^\W_]+", " ".join(sentences).casefold())


def _size(document: Document) -> int:
    return len(document.text) - sum(part.end - part.start for part in document.omitted)
