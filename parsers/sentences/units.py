"""Turn sentences into units of a size that can be matched: no scraps, and no endless periods."""

import re
from collections.abc import Iterable, Iterator

from quasiphrase.data.document import Span
from quasiphrase.data.readers import limits
from quasiphrase.data.readers.layout.sheet import QUOTES, last_mark
from quasiphrase.parsers.sentences.boundaries import DASH
from quasiphrase.parsers.sentences.words import WORD, Vocabulary, count_words

LONGEST_UNIT = 60
"""Words past which a sentence is divided at its clauses, if it has any."""
_LONGEST_UNMARKED = 1000
_SHORTEST_CLAUSE = 10
_LONGEST_SCRAP = 60
_CLAUSE = re.compile(
    rf"(?P<mark>[;:!?；][{QUOTES})_]*+(?:\s++[»”](?!\w))?)(?:\s*{DASH}|(?=\s)|(?<=；))|{DASH}"
)
_MARK_COST = {";": 0.0, "；": 0.0, "!": 0.1, "?": 0.0, ":": 0.15}
_DASH_COST = 0.3
_BRACKET_COST = 1.0
_OPENS = tuple(QUOTES + "—–-¿¡")


def join_scraps(text: str, spans: Iterable[Span], vocabulary: Vocabulary) -> list[Span]:
    """Join each lone word, citation and "said he" to the sentence beside it."""
    units: list[Span] = []
    held: int | None = None
    for start, end in spans:
        piece = text[start:end].strip()
        if not piece:
            continue
        tag = len(piece) < _LONGEST_SCRAP and _is_speech_tag(piece, vocabulary)
        scrap = tag or (len(piece) < _LONGEST_SCRAP and _is_scrap(piece, vocabulary))
        leads = not tag and (
            piece.startswith(_OPENS) or last_mark(piece) != "." or piece[0].isdigit()
        )
        if not scrap:
            units.append((start if held is None else held, end))
            held = None
        elif held is None and units and not leads:
            units[-1] = (units[-1][0], end)
        elif held is None:
            held = start
    if held is not None:
        first = units.pop()[0] if units else held
        units.append((first, len(text.rstrip())))
    return units


def _is_speech_tag(piece: str, vocabulary: Vocabulary) -> bool:
    """Whether *piece* says who speaks and next to nothing else."""
    words = WORD.findall(piece)
    if len(words) > 4 or not any(word.lower() in vocabulary.lists.speech_verbs for word in words):
        return False
    verb_last_or_first = {words[0].lower(), words[-1].lower()} & vocabulary.lists.speech_verbs
    return not piece.startswith(_OPENS) and bool(verb_last_or_first) and last_mark(piece) == "."


def _is_scrap(piece: str, vocabulary: Vocabulary) -> bool:
    """Whether *piece* is one word, or a reference such as ``Lib. 3, cap. 2``."""
    if count_words(piece) < 2:
        return True
    if not any(map(str.isdigit, piece)) and piece.count(".") < 2:
        return False
    whole_words = [
        word
        for word in WORD.finditer(piece)
        if not (piece.startswith(".", word.end()) and word.end() < len(piece) - 1)
        and not vocabulary.is_abbreviation(word[0])
        and word[0].lower() not in vocabulary.lists.references
        and not re.fullmatch("[ivxlc]+", word[0])
    ]
    return count_words(" ".join(word[0] for word in whole_words)) < 2


def divide_long(text: str, span: Span) -> Iterator[Span]:
    """Divide an overlong sentence at its strongest marks, nearest the middle."""
    pending = [span]
    while pending:
        start, end = pending.pop()
        cut = _best_cut(text[start:end]) if end - start > LONGEST_UNIT else None
        if cut:
            pending += [(start + cut[1], end), (start, start + cut[0])]
        else:
            yield start, end


def _best_cut(sentence: str) -> Span | None:
    """Return where the first part ends and the second begins."""
    total = count_words(sentence)
    overfull = limits.has_too_many_tokens(sentence)  # A table of figures has few words.
    if total <= LONGEST_UNIT and not overfull:
        return None
    cuts = []
    words = depth = counted = 0
    for match in _CLAUSE.finditer(sentence):
        passed = sentence[counted : match.start()]
        words += count_words(passed)
        depth = max(0, depth + passed.count("(") - passed.count(")"))
        counted = match.start()
        if min(words, total - words) >= _SHORTEST_CLAUSE:
            mark = match["mark"] or ""
            cost = _MARK_COST.get(mark[:1], _DASH_COST) + abs(words / total - 0.5)
            cost += _BRACKET_COST * (depth > mark.count(")"))
            cuts.append((cost, match.start() + len(mark), match.end()))
    if cuts:
        return min(cuts)[1:]
    return _forced_cut(sentence) if total > _LONGEST_UNMARKED or overfull else None


def _forced_cut(sentence: str) -> Span:
    """Cut what is no sentence but a list or a table: after a comma, or else between words."""
    middle = len(sentence) // 2
    for mark in (", ", "，", "\n", " "):
        if (place := sentence.find(mark, middle, middle + 500)) >= 0:
            return place + len(mark), place + len(mark)
    return middle, middle
