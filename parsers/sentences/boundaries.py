"""Find where sentences end inside a passage."""

import re
from collections.abc import Iterator

from quasiphrase.data.document import Span
from quasiphrase.data.readers.layout.sheet import QUOTES
from quasiphrase.parsers.sentences.words import WORD, Vocabulary, count_words

DASH = r"(?:-{2,}|[—―]+|(?<=\s)[–-](?=\s))"
_CLOSERS = f"[{QUOTES})\\]_*）]"
_CANDIDATE = re.compile(
    rf"""(?=[-.!?…。！？؟۔।॥։።—―–])(?:
        (?P<stop>[.!?…](?:[.!?…]|\ \.(?!\w))*+)
        (?P<closers>(?:\x1f*+{_CLOSERS}|\s++[»”›](?![^\W_]))*+)
        (?P<dash>\x1f*+(?:-{{2,}}|[—―]++)(?:{_CLOSERS}(?=\s))?)?
      | (?P<wide>[。！？؟۔।॥։።]++[」』”’）»"]*+)
      | {DASH}
    )""",
    re.VERBOSE,
)
_LAST_TOKEN = re.compile(r"(?:[&\w][\w\u0300-\u036f]*\.)*[&\w][\w\u0300-\u036f]*$")
_NEXT_TOKEN = re.compile(
    rf"""[\s{QUOTES}(\[_*¿¡—―–.…-]*+((?:&(?=c\b))?[^\W_][\w\u0300-\u036f]*)(\.?)"""
)
_FIGURES = re.compile(r"\d\w*|[IVXLC]{2,}|[VX]")
_LONE_QUOTE = re.compile(r'\s+"(?=\s|$)')
_GREEK_QUESTION = re.compile("[;\u037e](?=\\s)")
_SHORTEST_BY_DASH = 4


def sentence_spans(text: str, vocabulary: Vocabulary) -> Iterator[Span]:
    """Yield the sentences of one passage. Dashes that only join two of them fall between."""
    if vocabulary.lists.language in ("el", "grc"):
        text = _GREEK_QUESTION.sub("?", text)
    start = 0
    for match in _CANDIDATE.finditer(text):
        if match.start() <= start:
            continue
        if match["wide"]:
            end = resume = match.end()
        elif match["stop"] and _stop_ends_sentence(text, match, vocabulary):
            end, resume = match.end("closers"), match.end()
            quote = _LONE_QUOTE.match(text, resume)
            if quote and text.count('"', 0, resume) % 2:
                end = resume = quote.end()
        elif not match["stop"] and _dash_ends_sentence(text, start, match, vocabulary):
            end, resume = match.span()
        else:
            continue
        yield start, end
        start = resume
    yield start, len(text)


def _stop_ends_sentence(text: str, match: re.Match[str], vocabulary: Vocabulary) -> bool:
    following = _NEXT_TOKEN.match(text, match.end())
    if not following:
        return text[match.end() : match.end() + 1].isspace()
    word, stop = following[1].strip("_&"), match["stop"]
    before = _LAST_TOKEN.search(text, max(match.start() - 30, 0), match.start())
    token = before[0].strip("_") if before else ""
    if not match["dash"] and not text[match.end()].isspace():
        # A space that typing or conversion has lost.
        return token.isalpha() and len(token) > 2 and _is_lost_space(word, vocabulary)
    if word[0].islower() and not (vocabulary.uncased and not match["closers"]):
        return False
    if stop != ".":
        return stop[-1] in "!?" or (word != "I" and not word[0].isdigit())
    is_initial = len(word) == 1 and bool(following[2])
    opens = not is_initial and word[0].isalpha() and vocabulary.opens_sentences(word)
    return _full_stop_ends_sentence(token, word, opens, is_initial, vocabulary) or bool(
        match["dash"] and not word[0].isdigit()
    )


def _is_lost_space(word: str, vocabulary: Vocabulary) -> bool:
    return len(word) > 1 and word.istitle() and word.lower() in vocabulary.lists.opening


def _full_stop_ends_sentence(
    token: str, word: str, opens: bool, before_initial: bool, vocabulary: Vocabulary
) -> bool:
    """Judge the stop between *token* and *word*, which *opens* sentences or may be a name."""
    lists, lower = vocabulary.lists, token.lower()
    if lower in lists.titles:
        # "Main St. He left" and "tell me. Paul left" are the exceptions.
        ordinary = token.islower() and vocabulary.counts[token] > 0 and lower in ("me", "on", "ex")
        return ordinary or (lower in ("st", "dr", "ft", "ms") and word.lower() in lists.opening)
    if token.isdecimal():
        ordinal = lists.stops_ordinals and len(token) < 3
        return opens if ordinal or word[0].isdigit() else True
    if lower in lists.references and (before_initial or _FIGURES.fullmatch(word)):
        return False
    if word[0].isdigit():
        counted = len(token) < 3 or vocabulary.is_abbreviation(token)
        return not counted and token.islower() and not re.fullmatch("[ivxlc]+", token)
    if token == "I" and lists.language == "en":
        return not before_initial
    if len(token) == 1 and token.isalpha():
        return opens and word.lower() in lists.opening
    dotted = "." in token and not token[-1].isdigit() and len(token.rpartition(".")[2]) < 3
    if dotted or vocabulary.is_abbreviation(token):
        return opens or (word == "I" and not before_initial)
    if vocabulary.is_shortened(token):
        # After "Genl." even a common word, such as Hope, is a name.
        return (opens and (token.islower() or word.lower() in lists.opening)) or word == "I"
    return True


def _dash_ends_sentence(
    text: str, start: int, match: re.Match[str], vocabulary: Vocabulary
) -> bool:
    """A dash is a stop when a clause lies behind it and a common word takes a capital after it."""
    following = _NEXT_TOKEN.match(text, match.end())
    word = WORD.match(following[1]) if following else None
    if not word or not word[0].istitle() or word[0] in ("I", "O"):
        return False
    behind = text[max(start, match.start() - 200) : match.start()].rstrip()
    return (
        not behind.endswith(",")
        and behind.count("(") <= behind.count(")")
        and count_words(behind) >= _SHORTEST_BY_DASH
        and behind.rsplit(None, 1)[-1] not in vocabulary.lists.leading
        and vocabulary.opens_sentences(word[0])
    )
