"""The names that stand before speeches in plays and dialogues."""

import re
from collections import Counter
from collections.abc import Sequence

from quasiphrase.data.document import Region
from quasiphrase.data.readers.layout import terms
from quasiphrase.data.readers.layout.sheet import Line, ends_sentence, letters
from quasiphrase.data.readers.regions import SPEAKER

_WORD = r"[^\W\d_][^\W\d_'’-]*"
_LABEL = re.compile(
    rf"(?P<italic>_)?(?P<name>(?:(?:MRS?|Mrs?|DR|Dr|MME|M|D)\. )?{_WORD}(?:[ '’-]{_WORD}){{0,2}})"
    r"(?:,? ?\([^()]{1,60}\))?_?(?P<mark>\s?:|\.\s?(?:--|[—–])|\.|$)_?(?:\s+|$|(?<=[-—–]))"
)
_NOT_NAMES = re.compile(rf"{terms.ROMAN}|mrs?|dr|st|m|mme|sr|no|yes|oui|non|sim|não|notes?|.")
_SHARE_OF_PARAGRAPHS = 0.3


def speaker_labels(lines: Sequence[Line]) -> list[Region]:
    """Mark the labels that fill a line, and return those that open one."""
    found = [
        (line, label)
        for place, line in enumerate(lines)
        if not line.kind and _may_open_speech(lines, place) and (label := _label(line.text))
    ]
    counts = Counter(letters(label["name"]) for _, label in found)
    recurring = sum(count for count in counts.values() if count > 1)
    paragraphs = sum(line.gap > 0 for line in lines if not line.kind)
    dialogue = len(counts) > 1 and recurring >= max(2, _SHARE_OF_PARAGRAPHS * paragraphs)
    opening = []
    for line, label in found:
        count, alone = counts[letters(label["name"])], label.end() == len(line.text)
        if _is_speaker(label, count, alone, dialogue):
            if alone:
                line.kind = SPEAKER
            else:
                opening.append(Region(line.start, line.start + len(label[0].rstrip()), SPEAKER))
    return opening


def _may_open_speech(lines: Sequence[Line], place: int) -> bool:
    before = lines[place - 1].text
    return lines[place].gap > 0 or ends_sentence(before) or before.endswith(("-", "—", "]"))


def _label(text: str) -> re.Match[str] | None:
    label = _LABEL.match(text)
    if not label or not all(word[0].isupper() for word in label["name"].split()):
        return None
    name = label["name"]
    if name.lower() not in ("q", "a") and _NOT_NAMES.fullmatch(name.lower()):
        return None
    return None if terms.division(text.replace("_", "")) or terms.section(name) else label


def _is_speaker(label: re.Match[str], count: int, alone: bool, dialogue: bool) -> bool:
    capitals = label["name"].isupper() and len(label["name"]) > 1
    if alone:
        return (dialogue and count > 1) or (capitals and count > 3)
    if label["mark"] != ".":
        return (capitals and (count > 1 or len(label["name"]) > 4)) or (dialogue and count > 0)
    if capitals or label["italic"]:
        return count > 2 or (dialogue and (capitals or count > 1))
    return dialogue and count > 2
