"""Describes each token by what holds across languages."""

from collections.abc import Iterator
from itertools import count, repeat
from operator import lt, not_

from quasiphrase.parsers.amr.words import Words

TAGS_A_WORD = 10
MORPHOLOGY = ("VerbForm", "Mood", "Tense", "Degree", "Person", "PronType", "Polarity", "Number")
Traits = tuple[str, str, str, bool, bool, bool, bool, bool, str, bool, bool]
"""All that a token's tags depend on. Many tokens have the same."""


def source_tag(silver: bool) -> str:
    """Return the tag that keeps a silver parser's habits apart from annotators'."""
    return f"source={'silver' if silver else 'gold'}"


def traits_of(words: Words, silver: bool) -> Iterator[Traits]:
    """Return each token's traits."""
    texts, tags = [t.text for t in words.tokens], [t.pos for t in words.tokens]
    return zip(
        tags,
        words.relations,
        map([*tags, ""].__getitem__, words.heads),
        map(lt, words.heads, count()),
        map(str.islower, texts),
        map(str.isupper, texts),
        map(not_, count()),
        [kind.is_number for kind in words.kinds],
        [token.morph for token in words.tokens],
        repeat(silver),
        repeat(words.language == "en"),
        strict=False,
    )


def word_tags(traits: Traits) -> list[str]:
    """Return the tags of a token with these *traits*."""
    pos, relation, head, follows, lower, upper, opens, is_number, morph, silver, is_english = traits
    return [
        f"pos={pos}",
        f"relation={relation}",
        f"head={head},{follows}",
        f"shape={'lower' if lower else 'upper' if upper else 'mixed'},{opens},{is_number}",
        source_tag(silver),
        f"english={is_english}",
        *(item for item in morph.split("|") if item.startswith(MORPHOLOGY)),
    ][:TAGS_A_WORD]
