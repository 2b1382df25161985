"""The columns that a table is asked for, and the names that people give them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from quasiphrase.text import fold


@dataclass(frozen=True)
class Column:
    """A wanted column. Case, accents, spaces and punctuation in its names do not matter."""

    name: str
    aliases: tuple[str, ...] = ()
    """Other headers that mean the same, likeliest first."""
    required: bool = True
    """Whether the header must have it."""
    allow_empty: bool = False
    """Whether a row may leave a required column empty."""
    option: str | None = None
    """The command-line option that names it, for messages."""
    header: str | None = None
    """The user's own name for it, which replaces all the others."""

    def named(self, header: str | None, option: str | None = None) -> Self:
        """Return the column as *option* names it. One that the user names is required."""
        required = self.required or header is not None
        return replace(self, header=header, option=option or self.option, required=required)

    def optional(self) -> Self:
        """Return the column as one that a table may lack."""
        return replace(self, required=False)

    @property
    def headers(self) -> tuple[str, ...]:
        """The headers that it may stand under, best first."""
        return (self.header,) if self.header else (self.name, *self.aliases)


def header_key(header: str) -> str:
    """Return the form in which headers are compared.

    >>> header_key(" Sentence_1 ")
    'sentence1'
    """
    return "".join(filter(str.isalnum, fold(header)))


def locate(columns: Sequence[Column], cells: Sequence[str]) -> dict[str, int]:
    """Return the place in a header row of each column that it has. No cell serves twice."""
    keys = [header_key(cell) for cell in cells]
    claims = sorted(
        (column.header is None, rank, cells[place].strip() != header, place, column.name)
        for column in columns
        for rank, header in enumerate(column.headers)
        for place, key in enumerate(keys)
        if key and key == header_key(header)
    )
    places: dict[str, int] = {}
    for *_, place, name in claims:
        if name not in places and place not in places.values():
            places[name] = place
    return places


def _numbered(digit: str, letter: str) -> tuple[str, ...]:
    stems = ("sentence", "sent", "s", "text", "phrase", "frase", "sentenca", "texte", "texto")
    more = ("satz", "question", "string", "passage")
    return tuple(stem + mark for stem in (*stems, *more) for mark in (digit, letter))


SENTENCE1 = Column(
    "sentence1",
    (*_numbered("1", "a"), "#1 string", "suspect text", "suspect", "premise", "first", "left"),
)
SENTENCE2 = Column(
    "sentence2",
    (*_numbered("2", "b"), "#2 string", "source text", "source", "hypothesis", "second", "right"),
)
SCORE = Column(
    "score",
    ("similarity", "similarity score", "relatedness", "relatedness score", "gold score", "grade",
     "rating", "relevance", "gold", "sim"),
    required=False,
)  # fmt: skip
LABEL = Column(
    "label",
    ("gold label", "is paraphrase", "paraphrase", "is duplicate", "quality", "class"),
    required=False,
)
ID = Column("id", ("pair id", "idx"), required=False)
GROUP = Column("group", ("genre", "topic", "category"), required=False)
