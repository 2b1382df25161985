"""What old printers set under a page's last line: the next page's first word, and a signature."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout.sheet import HYPHENS, Line, letters

# "B", "B 2", "Aa3", "C iij", "Vol. II. D", "*2", or a bare press figure.
_SIGNATURE = re.compile(
    r"(?:(?i:vol|tome?|part)\.? ?[IVX\d]+\.? +)?"
    r"(?:\d? ?(?:(?P<letter>[A-Za-z])(?: ?(?i:(?P=letter))){0,3}|[*¶]+)"
    r"(?P<leaf> ?\d| [ivxj]{1,4})?|\d{1,2})\.?(?:\s+|$)"
)
_LONGEST_CATCHWORD = 24
_FAR_IN = 20
_HABIT = 3


def mark_catchwords(text: str, lines: Sequence[Line]) -> None:
    """Mark catchwords and signatures. Those that OCR has garbled go by the habit of the book."""
    doubtful: list[Line] = []
    sure = turns = 0
    for before, line, following, turning in _candidates(text, lines):
        turns += turning
        signature = _SIGNATURE.match(line.text)
        catchword = line.text[signature.end() :] if signature else line.text
        if len(catchword) > _LONGEST_CATCHWORD:
            continue
        margin = max(following.indent, 0 if _is_signature(before) else before.indent)
        apart = line.indent >= margin + _FAR_IN
        signed = bool(signature and (signature["leaf"] or signature[0].endswith("  ")))
        caught = _is_caught(line.text, following) or _is_caught(catchword, following)
        if (caught and (turning or apart or signed)) or (turning and signed and not catchword):
            line.kind, sure = regions.CATCHWORD, sure + caught
            if _is_signature(before):
                before.kind = regions.CATCHWORD
        elif turning and (_is_signature(line) or ((apart or signed) and " " not in catchword)):
            doubtful.append(line)
    signatures = sum(map(_is_signature, doubtful))
    for line in doubtful:
        if sure >= max(2, turns / 4) or (_is_signature(line) and signatures >= _HABIT):
            line.kind = regions.CATCHWORD


def _candidates(text: str, lines: Sequence[Line]) -> Iterator[tuple[Line, Line, Line, bool]]:
    """Yield each line that ends a page or is set apart, between its neighbours in the text."""
    # A signature may have been taken for a running head with its page number.
    kept = [
        place
        for place, line in enumerate(lines)
        if line.kind not in regions.PAGE_FURNITURE
        or ((signature := _SIGNATURE.match(line.text)) and signature["leaf"])
    ]
    for (before, place), after in zip(pairwise(kept), kept[2:], strict=False):
        line = lines[place]
        headed = any(other.kind != regions.MARGIN for other in lines[place + 1 : after])
        turning = headed or "\f" in text[line.end : lines[after].start]
        set_apart = line.indent >= _FAR_IN or "    " in line.text or line.kind
        if line.kind in (None, regions.RUNNING_HEAD) and (turning or set_apart):
            yield lines[before], line, lines[after], turning


def _is_caught(catchword: str, following: Line) -> bool:
    """Whether the next page opens with these words, or with a word that begins so."""
    key = letters(catchword)
    words = [letters(word) for word in following.text.split()[:3]]
    if catchword.endswith(HYPHENS):
        return bool(key) and "".join(words).startswith(key)
    return bool(key) and any(key == "".join(words[:count]) for count in (1, 2, 3))


def _is_signature(line: Line) -> bool:
    signature = _SIGNATURE.fullmatch(line.text)
    return bool(signature and signature["letter"])
