"""Node labels: a concept as AMR writes it, or a constant behind an equals sign."""

import re
from functools import lru_cache

CONSTANT = "="
NEGATION = "=-"
INVERSE = "~"
"""Marks a role read from its dependent's side: ``~ARG0`` is ``ARG0-of``."""
NUMBERED_ROLES = ("op", "snt")
"""Roles that are predicted without a number and numbered in word order."""
_SENSE = re.compile(r"-\d\d$")
_UNSAFE = re.compile(r'[\s()"/:~#\\=]+')


def is_constant(label: str) -> bool:
    """Whether the label is of a constant, which can have no branches."""
    return label.startswith(CONSTANT)


def is_string(label: str) -> bool:
    """Whether the label is of a quoted constant."""
    return label.startswith('="')


def string_label(text: str) -> str:
    """Return the label of a quoted constant."""
    return '="' + text.replace('"', "").replace("\\", "") + '"'


def concept_label(word: str) -> str:
    """Return a word as a concept that PENMAN can hold, or an empty string.

    >>> concept_label("Ice cream")
    'ice-cream'
    """
    return word.lower() if word.isalpha() else _UNSAFE.sub("-", word.lower()).strip("-")


@lru_cache(100_000)
def stem(label: str) -> str:
    """Return the bare word of a label.

    >>> stem("sink-01"), stem('="Paris"')
    ('sink', 'paris')
    """
    return label[1:].strip('"').lower() if is_constant(label) else _SENSE.sub("", label)
