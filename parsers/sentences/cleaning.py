"""The form of a sentence that is analysed, and the way back to the form that was read."""

import re
import unicodedata

from quasiphrase.parsers.sentences.words import UNSPACED, WORD, Vocabulary

VANISHED = "\x1f"
"""Stands for an omitted character. It counts as white space, but leaves no space behind."""

_PLAIN_FORMS = {
    "ſ": "s", "œ": "oe", "Œ": "Oe", "æ": "ae", "Æ": "Ae", "ĳ": "ij", "Ĳ": "IJ", "…": "...",
    "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st",
    "“": '"', "”": '"', "„": '"', "‟": '"', "«": '"', "»": '"',
    "‘": "'", "’": "'", "‚": "'", "‛": "'", "‹": "'", "›": "'", "ʼ": "'",
    "⸗": "-", "⹀": "-",
    "\u2010": "-", "\u2011": "-", "\xad": "", "\u200b": "", "\u2060": "", "\ufeff": "",
}  # fmt: skip
_ASH_IS_A_LETTER = frozenset({"da", "no", "nn", "nb", "is", "fo", "ang"})
_IRREGULAR = re.compile(
    rf"""(?![a-z]{{2}}|\ [A-Za-z])(?:
        (?P<broken>(?<=[^\W\d_])[-¬\xad\u2010=⸗⹀゠][^\S\n\r\f]*+[\n\r\f]\s*+(?:-(?=\w))?(?=[^\W\d_]))
      | (?P<dash>\s*+(?:-{{2,}}|[—―]++)\s*+)
      | (?P<opening>«\s++(?=\S)) | (?P<closing>(?<=\S)\s++»(?![^\W_]))
      | (?P<space>\s++)
      | (?P<accented>[^\W\d_][\u0300-\u036f]++|[\u1100-\u11ff]{{2,}}+)
      | (?P<emphasis>(?<![^\W_])_++ | _++(?![^\W_]) | (?<![\w*])\*{{1,2}}(?=[^\W\d_]{{2}})
          | </?(?:[biu]|em|strong)> | \x1b\[[\d;]*m)
      | [{"".join(_PLAIN_FORMS)}\x00-\x08\x0e-\x1b\x7f-\x9f]
    )""",
    re.VERBOSE,
)
_LEAD_IN = re.compile(r"[\s_—–-]*+['\"“‘«.]{0,3}+\s*+")
_CAPITALS = re.compile(r"(?<!\w)[A-ZÀ-ÖØ-Þ]++(?:[ ,;:'\"-]++[A-ZÀ-ÖØ-Þ]++(?!\w))*+(?!\w)")
_TWO_CAPITALS = re.compile("[A-ZÀ-ÖØ-Þ]{2}")
_HEAD = re.compile(r"[^\W\d_]+$")
_TAIL = re.compile(r"[^\W\d_]+")


def clean_text(text: str, vocabulary: Vocabulary) -> tuple[str, tuple[int, ...]]:
    """Return the plain form of *text*, and its offsets as `Sentence.offsets` holds them."""
    pieces: list[str] = []
    places: list[int] = []
    origins: list[int] = []
    done = length = 0

    def anchor(place: int, origin: int) -> None:
        shift = origins[-1] - places[-1] if places else 0
        if origin - place != shift:
            places.append(place)
            origins.append(origin)

    for match in _IRREGULAR.finditer(text):
        start, end = match.span()
        length += start - done
        plain = _plain_form(match, vocabulary)
        if match.lastgroup in ("dash", "space") and _LEAD_IN.fullmatch(text, 0, start):
            plain = ""
        elif start == done and "".join(pieces[-3:]).endswith(" "):
            plain = plain.lstrip()
        pieces += [text[done:start], plain]
        for step in range(len(plain)):
            anchor(length + step, min(start + step, end - 1))
        done, length = end, length + len(plain)
        anchor(length, end)
    clean = "".join([*pieces, text[done:]]).rstrip(" —")
    if _TWO_CAPITALS.search(clean):
        clean = _CAPITALS.sub(lambda run: _without_shouting(run, vocabulary), clean)
    return clean, (*places, *origins)


def _without_shouting(run: re.Match[str], vocabulary: Vocabulary) -> str:
    """Give words in capitals their usual case, since the models read capitals badly.

    Acronyms keep theirs: the run must be a phrase, or a common word that opens the sentence.
    """
    words = WORD.findall(run[0])
    opens = not WORD.search(run.string, 0, run.start())
    small = any(len(word) > 1 and word.lower() in vocabulary.lists.opening for word in words)
    phrase = len(words) > 2 and (small or run.string.isupper())
    if not phrase and not (opens and len(words[0]) > 3 and vocabulary.opens_sentences(words[0])):
        return run[0]

    def usual(word: re.Match[str]) -> str:
        title, lower = word[0].capitalize(), word[0].lower()
        if word.string[word.start() - 1 : word.start()] == "'" and len(lower) < 3:
            return lower
        named = len(lower) > 1 and vocabulary.counts[title] > vocabulary.counts[lower]
        named &= lower not in vocabulary.lists.opening
        pronoun = title == "I" and vocabulary.lists.language == "en"
        return title if named or pronoun or (opens and not word.start()) else lower

    return WORD.sub(usual, run[0])


def _plain_form(match: re.Match[str], vocabulary: Vocabulary) -> str:
    found = match[0]
    match match.lastgroup:
        case "space":
            return _plain_space(match)
        case "broken":
            return "-" if found[0] not in "¬\xad" and _keeps_hyphen(match, vocabulary) else ""
        case "dash":
            return " — "
        case "opening" | "closing":
            return '" ' if found[0] == "«" and _follows_word(match) else '"'
        case "accented":
            return unicodedata.normalize("NFC", _PLAIN_FORMS.get(found[0], found[0]) + found[1:])
        case "emphasis":
            return ""
    if found in "æÆ" and vocabulary.lists.language in _ASH_IS_A_LETTER:
        return found
    return _PLAIN_FORMS.get(found, "")


def _follows_word(match: re.Match[str]) -> bool:
    """Whether a guillemet closes a quotation, as in German, and so keeps the space after it."""
    before = match.string[match.start() - 1 : match.start()]
    return bool(before.strip()) and before not in "(['’—-"


def _plain_space(match: re.Match[str]) -> str:
    text, found = match.string, match[0]
    after = text[match.end() : match.end() + 1]
    if not after or after in ";:!?" or not found.strip(VANISHED):
        return ""
    if VANISHED in found and after in ".,)":
        return ""
    wrapped = "\n" in found and UNSPACED.match(after) and UNSPACED.match(text[match.start() - 1])
    return "" if wrapped else " "


def _keeps_hyphen(match: re.Match[str], vocabulary: Vocabulary) -> bool:
    head = _HEAD.search(match.string, max(match.start() - 40, 0), match.start())
    tail = _TAIL.match(match.string, match.end())
    repeated = match[0].endswith("-")  # Portuguese repeats a word's own hyphen on the next line.
    return repeated or not head or not tail or vocabulary.keeps_hyphen(head[0], tail[0])
