"""The names that stand before speeches in plays and dialogues."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from quasiphrase.data.document import Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import terms
from quasiphrase.data.readers.layout.sheet import Line, ends_sentence, letters
from quasiphrase.data.readers.naming import LITTLE_WORDS, plain
from quasiphrase.data.readers.regions import SPEAKER

_WORD = r"[^\W\d_][^\W\d_'’-]*"
_PREFIX = r"(?:MRS?|Mrs?|DR|Dr|MME|Mme|ST|St|M|D|K|Q|Sec|SEC)\. |[1-4](?:st|nd|rd|th|\.)? ?"
_JOINT = r"[ '’-]|(?:,|['’]| &) (?=[A-ZÉ]{2})"
_LABEL = re.compile(
    rf"(?P<italic>_)?(?P<name>(?:{_PREFIX})?{_WORD}(?:(?:{_JOINT}){_WORD}){{0,4}})"
    r"(?:_?,? ?[(\[][^()\[\]]{1,60}[)\]]"
    r"|(?<=[A-ZÉ]{2}), (?:_[^_]{1,80}_|[a-zà][^.:]{1,60}(?=\.$)))?"
    r"_?(?P<mark>\s?:|\.\s?(?:--|[—–])|\.|$|(?<=[)\]]))_?(?:\s+|$|(?<=[-—–]))"
)
_NOT_NAMES = re.compile(
    rf"{terms.ROMAN}|mrs?|dr|st|m|mme|sr|no|yes|oui|non|sim|não|notes?|.|scene|(?:re-)?enter\b.*"
    r"|ex(?:it|eunt)\b.*|song|(?:dramatis )?person(?:s|ae|æ|nages)\b.*|prop"
)
_SHARE_OF_PARAGRAPHS = 0.3
_LONGEST_USUAL_SPEECH = 3000


def speaker_labels(lines: Sequence[Line]) -> list[Region]:
    """Mark the labels that fill a line, and return those that open one."""
    shaped = [
        (place, label)
        for place, line in enumerate(lines)
        if not line.kind and (label := _label(line.text))
    ]
    opening = [label for place, label in shaped if _may_open_speech(lines, place)]
    counts = Counter(letters(label["name"]) for label in opening)
    recurring = [label for label in opening if counts[letters(label["name"])] > 1]
    paragraphs = sum(line.gap > 0 for line in lines if not line.kind)
    dialogue = len(counts) > 1 and len(recurring) >= max(2, _SHARE_OF_PARAGRAPHS * paragraphs)
    staged = bool(opening) and any(line.gap and _names_scene(line.text) for line in lines)
    # A book sets all its labels alike, so that "Farewell." is no speaker among capitals.
    styles = Counter(map(_style, recurring or opening))
    usual = next((style for style, n in styles.items() if n > 0.7 * styles.total()), None)
    set_off = [
        lines[place].gap > 0 for place, label in shaped if counts[letters(label["name"])] > 1
    ]
    spaced = sum(set_off) > 0.6 * len(set_off)
    stopped = sum(bool(label["mark"]) for label in recurring) > 0.8 * len(recurring)
    labels, last = [], -2
    for place, label in shaped:
        line, count = lines[place], counts[letters(label["name"])]
        alone, style = label.end() == len(line.text), _style(label)
        inside = (spaced and not line.gap) or (place == last + 1)
        if not any(style) and (inside or (usual and any(usual))):
            continue
        if not _may_open_speech(lines, place) and not (
            dialogue and count > (0 if any(style) else 3)
        ):
            continue
        above_speech = alone and place + 1 < len(lines) and not lines[place + 1].gap
        if alone and (
            _heads_the_work(lines[place + 1 : place + 2])
            or (stopped and not (label["mark"] or above_speech))
        ):
            continue
        in_style = any(style) and style == usual and (above_speech or not alone)
        if (in_style and (dialogue or staged)) or _is_speaker(label, count, alone, dialogue):
            if alone:
                line.kind, last = SPEAKER, place
            else:
                labels.append(Region(line.start, line.start + len(label[0].rstrip()), SPEAKER))
    return labels


def _heads_the_work(following: Sequence[Line]) -> bool:
    """Whether a name is a title, since no speech follows it."""
    return all(terms.division(x.text) or re.match(r"by [A-Z]", x.text) for x in following)


def _names_scene(text: str) -> bool:
    division = terms.division(text) if text[0] in "ASCE" else None
    return division is not None and division.kind in terms.SCENES | terms.ACTS


def _style(label: re.Match[str]) -> tuple[bool, bool]:
    capitals = re.sub(r" (?:and|et|e) |^\d\w*", "", label["name"]).isupper()
    return capitals and len(label["name"]) > 1, bool(label["italic"])


def _may_open_speech(lines: Sequence[Line], place: int) -> bool:
    before = lines[place - 1].text
    return lines[place].gap > 0 or ends_sentence(before) or before.endswith(("-", "—", "]"))


def _label(text: str) -> re.Match[str] | None:
    label = None if text[0].islower() else _LABEL.match(text)
    if not label:
        return None
    name = label["name"]
    words = name.split()
    if not label["mark"] and label.end() < len(text) and not name.isupper():
        return None
    if (words[-1].lower() in LITTLE_WORDS and len(name) > 1) or words[-1][0].islower():
        return None
    if any(w[0].islower() and w not in LITTLE_WORDS for w in words):
        return None
    if name.lower() not in ("q", "a") and _NOT_NAMES.fullmatch(name.lower()):
        return None
    return None if terms.division(text.replace("_", "")) or terms.section(name) else label


def _is_speaker(label: re.Match[str], count: int, alone: bool, dialogue: bool) -> bool:
    capitals, italic = _style(label)
    if alone:
        return (dialogue and count > 1) or (capitals and count > 3)
    if label["mark"] != ".":
        return (capitals and (count > 1 or len(label["name"]) > 4)) or (dialogue and count > 0)
    if capitals or italic:
        return count > 2 or (dialogue and (capitals or count > 1))
    return dialogue and count > 2


def find_speeches(text: str, omitted: Sequence[Region]) -> tuple[list[Region], list[Region]]:
    """Return the speeches, labelled by speaker, and the stretches that are all dialogue."""
    edges = [r for r in omitted if r.label in (SPEAKER, regions.HEADING, regions.BOILERPLATE)]
    several = len({text[edge.start : edge.end] for edge in edges if edge.label == SPEAKER}) > 1
    speeches: list[Region] = []
    scenes: list[Region] = []
    for start, labels, end in _scenes(edges, len(text)):
        if several and len(labels) * _LONGEST_USUAL_SPEECH >= end - labels[0].start:
            scenes.append(Region(start, end, SPEAKER))
        for label, stop in zip(labels, [*(r.start for r in labels[1:]), end], strict=True):
            if not scenes or scenes[-1].start != start:
                # A stray label in a prose work speaks for its own paragraph only.
                if several and text.startswith("\n\n", label.end):
                    continue
                stop = min(stop, text.find("\n\n", label.end + 3) % (len(text) + 1))
            speeches.append(Region(label.start, stop, _name(text[label.start : label.end])))
    directions = " ".join(text[r.start : r.end] for r in omitted if r.label == regions.DIRECTION)
    whole = _unabbreviated(Counter(speech.label for speech in speeches), directions)
    return [replace(s, label=whole.get(s.label, s.label)) for s in speeches], scenes


def _unabbreviated(speakers: Counter[str], directions: str) -> dict[str, str]:
    """In a play that shortens its labels, complete them from the names in its directions."""
    names = {name.capitalize() for name in re.findall(r"\b[A-ZÉ][^\W\d_]+", directions)}
    whole = {}
    for speaker in speakers:
        *before, short = speaker.split() or [""]
        fitting = sorted(name for name in names if name.startswith(short))
        if (
            fitting
            and short not in (*fitting, "All")
            and all(n.startswith(fitting[0]) for n in fitting)
        ):
            whole[speaker] = " ".join(
                [*before, fitting[0].removesuffix("s") if before else fitting[0]]
            )
    return whole if 3 * sum(speakers[speaker] for speaker in whole) > speakers.total() else {}


def _scenes(edges: Sequence[Region], end: int) -> Iterator[tuple[int, Sequence[Region], int]]:
    """Yield the labels that no heading parts, between the ends of their stretch."""
    cuts = [-1, *(n for n, edge in enumerate(edges) if edge.label != SPEAKER), len(edges)]
    for before, after in pairwise(cuts):
        if labels := edges[before + 1 : after]:
            start = edges[before].end if before >= 0 else 0
            yield start, labels, edges[after].start if after < len(edges) else end


def _name(label: str) -> str:
    label = label.strip().rpartition("\n")[2]
    found = _LABEL.match(label)
    name = found["name"] if found and found.end() == len(label) else label
    return plain(name.upper() if re.search("[A-Z]{3}", name) else name)
