"""What the documents of word processors share: named styles that inherit from one another."""

import re
from dataclasses import replace

from quasiphrase.data.readers import regions
from quasiphrase.data.readers.markup import builder
from quasiphrase.data.readers.markup.builder import PARAGRAPH, Role
from quasiphrase.data.readers.markup.xml import Element

# Word and LibreOffice store these names of their own styles in English, whatever their language.
_NAMED = (
    (r"(?:toc|contents) ?(?:\d+|heading)|table of figures", Role(PARAGRAPH, omit=regions.CONTENTS)),
    (r"title|subtitle", replace(builder.HEADING, level=0)),
    (r"caption", Role(PARAGRAPH, omit=regions.CAPTION)),
    (r"index ?\d", Role(PARAGRAPH, part=regions.INDEX)),
    (r"bibliography", Role(PARAGRAPH, part=regions.BACK)),
    (r"list (?:bullet|number).*", builder.LIST_ITEM),
)
_LONGEST_DESCENT = 20


class Styles:
    """A document's styles, each with the properties that it sets or inherits."""

    def __init__(self) -> None:
        self._styles: dict[str, tuple[str | None, str | None, dict[str, str]]] = {}

    def add(self, key: str, name: str | None, parent: str | None, own: dict[str, str]) -> None:
        """Record a style. One without a *name* goes by its parent's."""
        self._styles[key] = name, parent, own

    def name(self, key: str) -> str:
        """Return the name that the user sees, in lower case."""
        return next((name for name, _ in self._descent(key) if name), key).lower()

    def properties(self, key: str) -> dict[str, str]:
        """Return all that a style sets."""
        return {name: value for _, own in self._descent(key)[::-1] for name, value in own.items()}

    def _descent(self, key: str | None) -> list[tuple[str | None, dict[str, str]]]:
        descent: list[tuple[str | None, dict[str, str]]] = []
        while key and key in self._styles and len(descent) < _LONGEST_DESCENT:
            name, key, own = self._styles[key]
            descent.append((name, own))
        return descent


def attribute(element: Element | None, name: str) -> str:
    """Return an attribute in any namespace; empty if it or the element is missing."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.endswith(f"}}{name}")), "")


def paragraph_role(style: str, level: int | None) -> Role:
    """Say what a paragraph is, from the name of its style and its level in the outline."""
    for pattern, role in _NAMED:
        if re.fullmatch(pattern, style):
            return role
    if not level and (heading := re.fullmatch(r"heading ?(\d+)", style)):
        level = int(heading[1])
    return replace(builder.HEADING, level=level) if level else builder.BLOCK


def run_role(run: Element, raised: bool) -> Role:
    """Say what a stretch of a paragraph is, from its looks."""
    is_call = raised and re.fullmatch(r"\d+(?:[,–-] ?\d+)*", "".join(run.itertext()).strip())
    return builder.NOTE_MARKER if is_call else builder.INLINE
