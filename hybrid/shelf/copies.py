"""Recognises the suspect text among the sources, where it would outrank every true source."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from pathlib import Path, PurePath

from quasiphrase.data.document import Corpus, Document

# Short texts can be the same by borrowing, which is a finding and not a copy.
_FEWEST_IF_SAME = 3
_FEWEST_IF_NEAR = 20
# Another format or a light edit changes a few sentences; a draft of the same file may change many.
_SHARE = 0.9
_SHARE_IF_SAME_FILE = 0.5


def own_copies(suspect: Corpus, source: Corpus) -> dict[str, frozenset[str]]:
    """Name, for each suspect document that has any, the source documents that are that text.

    Among several suspects one may have copied a source whole, so there a copy must also have the
    suspect's file name or record id.
    """
    suspects, sources = _texts(suspect), _texts(source)
    namesakes = defaultdict(list)
    for text in sources:
        namesakes[text.short_name].append(text)
    copies = {}
    for text in suspects:
        candidates = sources if len(suspects) == 1 else namesakes[text.short_name]
        names = frozenset(other.document.name for other in candidates if _is_copy(text, other))
        if names:
            copies[text.document.name] = names
    return copies


def without_own_copies(suspect: Corpus, source: Corpus) -> Corpus:
    """Drop the copies of a suspect document with a warning, unless they are the only sources.

    The copy of one of several suspects stays, as a source for the others.
    """
    copies = {
        name: found
        for name, found in own_copies(suspect, source).items()
        if len(found) < len(source.documents)
    }
    if not copies:
        return source
    if len(suspect.documents) > 1:
        note = (
            f"{len(copies)} of the suspect documents are also among the sources. "
            "None was compared with its own copy."
        )
        return Corpus(source.documents, source.sentences, (*source.warnings, note))
    (skipped,) = copies.values()
    notes = [
        f"{name} is a copy of the suspect text, and was skipped. "
        "To compare the two, name it as the only source."
        for name in sorted(skipped)
    ]
    return Corpus(
        tuple(document for document in source.documents if document.name not in skipped),
        tuple(sentence for sentence in source.sentences if sentence.document not in skipped),
        (*source.warnings, *notes),
    )


class _Text:
    """A document with its sentences, which for a large index are only the shortlisted ones."""

    def __init__(self, document: Document, sentences: list[str]) -> None:
        self.document, self.sentences = document, sentences
        self.size = len(document.text) - sum(part.end - part.start for part in document.omitted)
        self.short_name = PurePath(document.name).name

    @cached_property
    def wording(self) -> Counter[str]:
        """The letters of each distinct sentence, with how many they are."""
        letters = (re.sub(r"[\W_]+", "", sentence.casefold()) for sentence in self.sentences)
        return Counter({sentence: len(sentence) for sentence in letters})


def _texts(corpus: Corpus) -> list[_Text]:
    sentences = defaultdict(list)
    for sentence in corpus.sentences:
        sentences[sentence.document].append(sentence.clean)
    return [_Text(document, sentences[document.name]) for document in corpus.documents]


def _is_copy(suspect: _Text, source: _Text) -> bool:
    if not suspect.size / 2 <= source.size <= suspect.size * 2:
        return False
    same_file = _same_file(suspect.document, source.document)
    if suspect.document.text == source.document.text:
        return same_file or len(suspect.sentences) >= _FEWEST_IF_SAME
    if same_file:
        return _shared(suspect, source) >= _SHARE_IF_SAME_FILE
    if len(suspect.sentences) < _FEWEST_IF_NEAR or suspect.size < source.size * _SHARE:
        return False
    return _shared(suspect, source) >= _SHARE


def _shared(suspect: _Text, source: _Text) -> float:
    return (suspect.wording & source.wording).total() / max(suspect.wording.total(), 1)


def _same_file(one: Document, other: Document) -> bool:
    if not one.path or not other.path or one.line != other.line:
        return False
    if PurePath(one.path).name != PurePath(other.path).name:
        return False
    return one.checksum == other.checksum or Path(one.path).resolve() == Path(other.path).resolve()
