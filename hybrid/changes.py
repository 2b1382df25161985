"""A plain account of how two sentences differ, drawn only from their alignment."""

from dataclasses import dataclass

from quasiphrase.hybrid.comparison import Comparison


@dataclass(frozen=True)
class Change:
    """One statement about a pair, with the tokens of each side that it rests on."""

    kind: str
    text: str
    suspect: tuple[int, ...] = ()
    source: tuple[int, ...] = ()


def describe_changes(comparison: Comparison) -> tuple[Change, ...]:
    """Say what the suspect sentence does with the source's words."""
    return tuple(
        Change(
            "replaced",
            f"“{comparison.source.tokens[link.source].text}” becomes "
            f"“{comparison.suspect.tokens[link.suspect].text}”.",
            (link.suspect,),
            (link.source,),
        )
        for link in comparison.links
        if link.kind == "synonym"
    )


def doubts(comparison: Comparison) -> tuple[str, ...]:
    """List what should make a reader trust the score or the graphs less."""
    missing = [name for name, value in comparison.signals.items() if value is None]
    return (f"Unavailable: {', '.join(missing)}.",) if missing else ()
