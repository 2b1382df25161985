"""The title, author and date that a text states at its head."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile

from quasiphrase.data.document import Document
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import terms
from quasiphrase.data.readers.layout.marks import Mark
from quasiphrase.data.readers.layout.sheet import Line, blocks, in_title_case, joined, letters
from quasiphrase.data.readers.naming import LITTLE_WORDS, person, plain

_BY = "by|par|por|von|written by"
_BYLINE = re.compile(rf"(?:(?P<title>.+?),? (?=by ))?(?i:{_BY}) (?P<name>[^,:;]+?)(?:,.*)?")
_TRANSLATED = re.compile(
    r"(?:translated|traduit|traduzido|traducido|übersetzt)\b"
    r".{0,40}?\b(?:by|par|por|von) ([^,;]+).*",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?:[^\d]{3,60}, )?(1[4-9]\d\d)\.?")
_BLOCKS = 14
_LONGEST = 200


def describe(document: Document, lines: Sequence[Line], marks: Sequence[Mark]) -> Document:
    """Fill in what the file's own description lacks. Where the head is unclear, add nothing."""
    shown = [line for line in lines[:2000] if line.kind != regions.BOILERPLATE]
    head = list(takewhile(_may_be_on_title_page, islice(blocks(shown), _BLOCKS)))
    texts = [text for block in head for text in _statements(block)]
    texts = re.sub(rf"(?im)^((?:translated.*)?\b(?:{_BY}))\n", r"\1 ", "\n".join(texts)).split("\n")
    title = author = None
    for place, text in enumerate(texts[:6]):
        byline = None if _TRANSLATED.match(text) else _BYLINE.fullmatch(text)
        if byline and _is_name(byline["name"]) and (place or head[0][0].kind):
            above = [*texts[:place], byline["title"] or ""]
            if not any(above) and len(head) > 1 and head[1][0].kind:  # The title comes second.
                above = [joined(head[1])]
            title, author = _whole_title([text for text in above if text]), person(byline["name"])
            break
    translators = (match[1] for text in texts if (match := _TRANSLATED.match(text)))
    years = {year[1] for text in texts if (year := _YEAR.fullmatch(text))}
    sole = None if author and _BYLINE.fullmatch(texts[0]) else _sole_title(marks, shown)
    title = document.title or title or sole or _running_title(lines)
    return replace(
        document,
        title=title,
        author=document.author or author,
        translator=document.translator or next(map(person, filter(_is_name, translators)), None),
        date=document.date or (years.pop() if len(years) == 1 and title else None),
    )


def _may_be_on_title_page(block: Sequence[Line]) -> bool:
    text = joined(block)
    opens_the_work = terms.section(text) or ((found := terms.division(text)) and found.rank)
    return len(text) < _LONGEST and not opens_the_work and block[0].kind != regions.SPEAKER


def _statements(block: Sequence[Line]) -> list[str]:
    """Return a block as one text, but for a byline or a year, which has a line to itself."""
    texts = [joined(block[:1])]
    for line in block[1:]:
        if re.match(rf"(?:{_BY}|translated)\b|\d{{4}}", line.text, re.IGNORECASE):
            texts.append("")
        texts[-1] = f"{texts[-1]} {line.text}".strip()
    return [text.strip("_* ") for text in texts]


def _is_name(text: str) -> bool:
    words = text.split()
    named = all(word[0].isupper() or word in LITTLE_WORDS for word in words)
    return 0 < len(words) <= 6 and named and words[0].lower() not in LITTLE_WORDS


def _whole_title(texts: Sequence[str]) -> str | None:
    """Join the lines of a title as far as its sense runs on."""
    whole = list(texts[:1])
    for text in texts[1:]:
        joints = {whole[-1].split()[-1].lower(), text.split()[0].lower()} & LITTLE_WORDS
        if not joints or whole[-1].endswith("."):
            break
        whole.append(text)
    title = " ".join(whole)
    return plain(title) if title and not title[0].islower() and not title.isdecimal() else None


def _sole_title(marks: Sequence[Mark], lines: Sequence[Line]) -> str | None:
    """Return the heading that opens the text, if no other could head a work of its own."""
    titles = [mark for mark in marks if not mark.kind and not mark.section]
    if not titles or not lines or titles[0].start != lines[0].start:
        return None
    first = titles[0]
    if terms.section(first.name.partition(" ")[0]):
        return None
    if first.level is not None:
        rivals = [
            m for m in marks if m.level is not None and m.level <= first.level and m is not first
        ]
    else:
        rivals = [
            m
            for m in titles
            if m.run != first.run and m.capitals >= first.capitals and m.name != first.name
        ]
    whole = first.end > first.start or any(
        m.start == first.start and m.rank == 0 and m.kind for m in marks
    )
    return first.name if whole and not rivals else None


def _running_title(lines: Sequence[Line]) -> str | None:
    """Return the running head that lasts through most of a scanned book."""
    heads = defaultdict(list)
    for line in lines:
        if line.kind == regions.RUNNING_HEAD and in_title_case(line.text):
            heads[letters(line.text)].append(line)
    usual = max(heads.values(), key=len, default=[])
    if len(usual) < 5 or usual[-1].end - usual[0].start < 0.7 * lines[-1].end:
        return None
    forms = [plain(re.sub(r"^[\d\s]+|[\d\s]+$", "", line.text)) for line in usual]
    return max(forms, key=forms.count)
