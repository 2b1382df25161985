"""A pair's changes in plain words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Sentence, Span
from quasiphrase.hybrid.changes.words import is_telling
from quasiphrase.hybrid.core.change import Change
from quasiphrase.hybrid.core.pair import Pair

_LONG_SENTENCE = 100
_MOST_ITEMS = 4
_MOST_SIGNALS = 6
_SURE_TRANSLATION = 0.7
_LONGEST_JOINT = 2
_BECOMES = {
    "reversed": "becomes its opposite,",
    "generalised": "becomes the broader",
    "narrowed": "becomes the narrower",
    "replaced": "becomes",
}


class Statement(NamedTuple):
    """One line of the account, with the tokens of each side that it rests on."""

    kind: str
    """That of its changes, or ``kept``."""
    opening: str
    items: tuple[str, ...]
    suspect: tuple[int, ...] = ()
    source: tuple[int, ...] = ()

    @property
    def text(self) -> str:
        """The line, with a long list cut short."""
        return f"{self.opening}{listed(self.items, _MOST_ITEMS)}."

    @property
    def full(self) -> str:
        """The whole line."""
        return f"{self.opening}{listed(self.items, len(self.items))}."


class _Side:
    """A sentence as it was printed."""

    def __init__(self, sentence: Sentence, analysis: Analysis) -> None:
        self._text, self.tokens = sentence.text, analysis.tokens
        self.spans = [sentence.original_span((t.start, t.end)) for t in self.tokens]

    def quoted(self, span: Span | None) -> str:
        return f"“{' '.join(self._text[slice(*span)].split())}”" if span else ""

    def within(self, spans: Iterable[Span | None]) -> tuple[int, ...]:
        given = [span for span in spans if span]
        return tuple(
            word
            for word, (start, end) in enumerate(self.spans)
            if any(start < last and first < end for first, last in given)
        )

    def phrases(self, spans: Iterable[Span | None]) -> Iterator[str]:
        """Quote the spans, joining those that only a small word or two divide."""
        runs: list[list[int]] = []
        for word in self.within(spans):
            between = self.tokens[runs[-1][-1] + 1 : word] if runs else ()
            is_broken = any(token.is_content or token.pos == "PUNCT" for token in between)
            if runs and not is_broken and len(between) <= _LONGEST_JOINT:
                runs[-1].append(word)
            else:
                runs.append([word])
        return (self.quoted((self.spans[run[0]][0], self.spans[run[-1]][1])) for run in runs)


def describe_changes(pair: Pair) -> tuple[Statement, ...]:
    """Say what the suspect sentence does with the source's, changes to the claim first."""
    suspect = _Side(pair.suspect, pair.suspect_analysis)
    source = _Side(pair.source, pair.source_analysis)
    statements = []
    for (kind, _), group in groupby(pair.changes, lambda c: (c.kind, c.kind == "negated" and c)):
        changes = list(group)
        opening, items = _worded(changes, suspect, source)
        ours = suspect.within(change.suspect for change in changes)
        theirs = source.within(change.source for change in changes)
        statements.append(Statement(kind, opening, tuple(items), ours, theirs))
    return (*statements, *_kept(pair, suspect, source))


def _worded(changes: Sequence[Change], suspect: _Side, source: _Side) -> tuple[str, Iterable[str]]:
    kind = changes[0].kind
    if kind == "added":
        return "Only the suspect has ", suspect.phrases(change.suspect for change in changes)
    if kind == "dropped":
        return "Only the source has ", source.phrases(change.source for change in changes)
    words = [(source.quoted(change.source), suspect.quoted(change.suspect)) for change in changes]
    if kind == "negated":
        return f"Only the {changes[0].relation} denies this: ", map(" becomes ".join, words)
    if kind == "actors":
        return "", (f"{old} and {new} change places" for old, new in words)
    return "", (f"{old} {_BECOMES[kind]} {new}" for old, new in words)


def _kept(pair: Pair, suspect: _Side, source: _Side) -> Iterator[Statement]:
    """List the words that both have, the longest first. A translation needs the lexicon's word."""
    links = [
        link
        for link in pair.links
        if is_telling(source.tokens[link.source])
        and is_telling(suspect.tokens[link.suspect])
        and (
            link.kind in ("same", "inflected")
            or (" -translation- " in link.path and link.strength >= _SURE_TRANSLATION)
        )
    ]
    links.sort(key=lambda link: -len(source.tokens[link.source].text))
    items = [
        source.quoted(source.spans[link.source])
        + (f" as {suspect.quoted(suspect.spans[link.suspect])}" if link.path else "")
        for link in links
    ]
    if links:
        ours, theirs, *_ = zip(*links, strict=True)
        yield Statement("kept", "It keeps ", tuple(items), ours, theirs)


def listed(items: Iterable[str], most: int) -> str:
    """Join up to *most* distinct items as prose, and count the rest.

    >>> listed("abcd", 2)
    'a, b and 2 more'
    """
    distinct = list(dict.fromkeys(items))
    if len(distinct) > most + 1:
        distinct[most:] = [f"{len(distinct) - most} more"]
    return " and ".join(filter(None, [", ".join(distinct[:-1]), *distinct[-1:]]))


def doubts(pair: Pair) -> tuple[str, ...]:
    """List what should make a reader trust the score or the graphs less."""
    found = [*_doubts("suspect", pair.suspect_analysis), *_doubts("source", pair.source_analysis)]
    # Those that need a download or a search, flagged on every pair, would teach readers to skip.
    usual = (one.name for one in pair.labels if not one.search_only and one.name != "conceptnet")
    if pair.screened_out:
        found.append("This score is a first estimate, too low for the words to be compared.")
    elif missing := [name for name in usual if pair.signals[name] is None]:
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
