"""Tell verse from wrapped prose."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout.lineation import IN_THE_MARGIN
from quasiphrase.data.readers.layout.sheet import QUOTES, Block, Line, blocks, ends_sentence

_WIDEST = 80
_OPENERS = QUOTES + "([_*-—¿¡ "


def find_verse(lines: Sequence[Line]) -> list[Block]:
    """Return the paragraphs whose lines end where no wrapping would have ended them."""
    kept = [line for line in lines if line.kind != regions.DIRECTION]
    free = [block for block in blocks(kept) if not block[0].kind and len(block) > 1]
    wrapped = [len(a.text) for block in free for a, b in pairwise(block) if b.text[0].islower()]
    full = median(wrapped) if len(wrapped) > 2 else _WIDEST
    return [block for block in free if _is_verse(block, full)]


def _is_verse(block: Block, full: float) -> bool:
    small = sum(line.text.lstrip(_OPENERS)[:1].islower() for line in block[1:])
    if small > 0.15 * len(block) and (len(block) < 4 or len(block[1].text) > 60):
        return False
    texts = [IN_THE_MARGIN.sub("", line.text) for line in block]
    width = max(map(len, texts))
    paused = sum(not text[-1].isalnum() for text in texts)
    listed = not paused or sum(text[0] in "•*-" or text[0].isdigit() for text in texts) > 1
    if width > _WIDEST or listed or (len(block) > 3 and all(map(ends_sentence, texts))):
        return False
    if small > 0.15 * len(block):
        return paused >= 0.6 * len(block) and width < 50
    if len(block) <= 3 and min(len(text.split()) for text in texts[:-1]) < 3:
        return False
    return len(block) > 3 or any(len(a) + len(b.split()[0]) < full for a, b in pairwise(texts))
