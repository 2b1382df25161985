"""A plain account of how two sentences differ, drawn only from their links and trees."""

from dataclasses import replace

from quasiphrase.data.analysis import Analysis
from quasiphrase.hybrid.changes.claims import actor_changes, negation_changes, same_actors
from quasiphrase.hybrid.changes.linked import Change, Linked, listed
from quasiphrase.hybrid.changes.words import fates, lone_changes, word_changes
from quasiphrase.hybrid.core.pair import Pair

__all__ = ["Change", "describe_changes", "doubts"]

_LONG_SENTENCE = 100
_MOST_SIGNALS = 6


def describe_changes(pair: Pair) -> tuple[Change, ...]:
    """Say what the suspect sentence does with the source's, changes to the claim first."""
    links = pair.links
    suspect = Linked(
        pair.suspect, pair.suspect_analysis, ((link.suspect, link.source, link) for link in links)
    )
    source = Linked(
        pair.source, pair.source_analysis, ((link.source, link.suspect, link) for link in links)
    )
    paired = fates(suspect, source)
    actors = actor_changes(suspect, source, paired)
    words = list(word_changes(suspect, source, paired))
    if words and words[0].kind == "kept" and not actors:
        text = f"{words[0].text} {same_actors(suspect, source, paired)}"
        words[0] = replace(words[0], text=text.strip())
    negations = negation_changes(suspect, source, paired)
    return (*negations, *actors, *words, *lone_changes(suspect, source, paired))


def doubts(pair: Pair) -> tuple[str, ...]:
    """List what should make a reader trust the score or the graphs less."""
    found = [*_doubts("suspect", pair.suspect_analysis), *_doubts("source", pair.source_analysis)]
    # Those that need a download or a search, flagged on every pair, would teach readers to skip.
    usual = (one.name for one in pair.labels if not one.search_only and one.name != "conceptnet")
    if missing := [name for name in usual if pair.signals[name] is None]:
        found.append(f"Not available for this score: {listed(missing, _MOST_SIGNALS)}.")
    return tuple(found)


def _doubts(name: str, analysis: Analysis) -> list[str]:
    parse = analysis.parse
    reason = f" ({parse.reason.rstrip('.')})" if parse.reason else ""
    found = []
    if parse.status == "failed":
        found.append(f"The {name} has no meaning graph{reason}.")
    elif parse.status == "skipped":
        found.append(f"The {name} was not parsed, as no signal in use reads its meaning graph.")
    elif parse.status == "repaired":
        found.append(f"The {name}’s meaning graph was repaired{reason}.")
    if not analysis.has_tree:
        found.append(f"The {name} has no dependency tree, so its roles and negations are unknown.")
    if len(analysis.tokens) > _LONG_SENTENCE:
        found.append(f"The {name} is very long, and its parse less reliable.")
    return found
