"""Tie the nodes of a graph that was made elsewhere to the words of its sentence."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Token
from quasiphrase.graphs.graph import Graph, Span
from quasiphrase.parsers.amr.function_words import function_words
from quasiphrase.parsers.amr.labels import stem
from quasiphrase.parsers.amr.numbers import number_values
from quasiphrase.parsers.lexicon.entry import Entry
from quasiphrase.parsers.lexicon.index import EntryIndex
from quasiphrase.parsers.lexicon.lexicon import Lexicon

# Concepts that stand for words of grammar, which no dictionary ties to them.
_CUES: Mapping[str, str] = MappingProxyType(
    {
        "i": "me my mine myself",
        "you": "your yours yourself",
        "he": "him his himself",
        "she": "her hers herself",
        "it": "its itself",
        "we": "us our ours ourselves",
        "they": "them their theirs themselves",
        "this": "these",
        "that": "those",
        "and": "nor ; &",
        "possible": "can could may might able cannot perhaps maybe",
        "obligate": "must have shall need",
        "recommend": "should ought",
        "permit": "may can",
        "contrast": "but however while whereas yet",
        "cause": "because since so therefore thus hence why due for as",
        "resemble": "like as",
        "ever": "never",
        "amr-unknown": "who whom whose what which when where why how",
        "have-condition": "if unless",
        "have-concession": "although though despite but yet however",
        "include": "of among",
        "rate-entity": "per every",
        "percentage-entity": "% percent",
    }
)
_WORDLESS = ("person", "thing")
_MIN_MATCH = 0.3
_NEARNESS = 0.15


class WordAligner:
    """Aligns by spelling and WordNet, and lets a node's neighbours settle repeated words."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def align(
        self, graph: Graph, tokens: Sequence[Token], language: str, known: Mapping[int, Span]
    ) -> Graph:
        """Return *graph* with spans. Those in *known* are kept."""
        neighbours = _neighbours(graph)
        spans = dict(known)
        if tokens:
            spans = _constant_spans(graph, tokens, language) | spans
            _settle(self._matches(graph, tokens, language), tokens, neighbours, spans)
        _inherit(graph, neighbours, spans)
        return replace(graph, spans=tuple(spans.get(node) for node in range(len(graph.concepts))))

    def _matches(self, graph: Graph, tokens: Sequence[Token], language: str) -> NDArray[np.float64]:
        """Return how well each node's concept fits each word."""
        lexicon, english = self._lexicon, function_words(language)
        entries = [lexicon.entry_of(token, language) for token in tokens]
        forms = [_forms(t, entry, english) for t, entry in zip(tokens, entries, strict=True)]
        stems = [stem(concept).lower() for concept in graph.concepts]
        matches = np.array([[_spelling(word, own) for own in forms] for word in stems])
        concepts = [
            lexicon.entry(word.replace("-", " "), "X" if word == concept else "VERB", "en")
            for word, concept in zip(stems, graph.concepts, strict=True)
        ]
        content = [e if t.is_content else None for t, e in zip(tokens, entries, strict=True)]
        for node, place in EntryIndex(concepts).near(EntryIndex(content)):
            relation = lexicon.relate(concepts[node], entries[place])
            if relation and relation.kind != "broader":
                matches[node, place] = max(matches[node, place], 0.8 * relation.strength)
        # "city" in ":name Paris" is said by the name, unless the sentence has the word itself.
        for source, role, _ in graph.edges:
            if role == "name" or graph.concepts[source] in _WORDLESS:
                matches[source, matches[source] < 1] = 0
        return matches


def _forms(token: Token, entry: Entry, english: Mapping[str, str]) -> set[str]:
    form = token.text.lower()
    return {form, token.lemma, entry.lemma, english.get(form) or english.get(token.lemma, form)}


def _spelling(word: str, forms: set[str]) -> float:
    if word in forms:
        return 1.0
    if not forms.isdisjoint(_CUES.get(word, "").split()):
        return 0.75
    first = word.partition("-")[0]
    if first in forms and first != "have" and not word.endswith(("-entity", "-quantity")):
        return 0.8
    shared = max(_shared_start(first, form) for form in forms)
    if shared >= 5 or shared >= max(4, len(first) - 1):
        return 0.7 * shared / len(first)
    return 0.5 if len(first) > 3 and any(form.endswith(first) for form in forms) else 0.0


def _shared_start(one: str, other: str) -> int:
    differences = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _neighbours(graph: Graph) -> dict[int, list[int]]:
    neighbours: dict[int, list[int]] = defaultdict(list)
    for source, _, target in graph.edges:
        neighbours[source].append(target)
        neighbours[target].append(source)
    return neighbours


def _constant_spans(graph: Graph, tokens: Sequence[Token], language: str) -> dict[int, Span]:
    """Place names, dates and the like by their constants, each at a mention of its own."""
    numbers = number_values(tokens, language)
    constants: dict[int, list[str]] = defaultdict(list)
    for node, role, value in sorted(graph.attributes, key=lambda a: (a[0], len(a[1]), a[1])):
        if role != "wiki" and graph.concepts[node].endswith(("name", "-entity", "-quantity")):
            constants[node].append(value.strip('"').lower())
    forms = [token.text.lower() for token in tokens]
    spans: dict[int, Span] = {}
    for node, values in constants.items():
        found = [
            place
            for place, form in enumerate(forms)
            if (place in numbers and numbers[place][0] in values)
            or any(_names(form, value) for value in values)
        ]
        mentions = [(tokens[run[0]].start, tokens[run[-1]].end) for run in _runs(found)]
        if mentions:
            spans[node] = max(mentions, key=lambda s: (s not in spans.values(), s[1] - s[0]))
    return spans


def _names(form: str, value: str) -> bool:
    """Whether a word is a constant or a part of it, or its adjective: "Italian" for "Italy"."""
    shared = _shared_start(form, value)
    return form in (value, *value.split("-")) or (
        form.isalpha() and shared >= max(4, len(value) - 2)
    )


def _runs(places: Sequence[int]) -> list[list[int]]:
    """Group ascending places that are at most one word apart."""
    runs: list[list[int]] = []
    for place in places:
        if not runs or place - runs[-1][-1] > 2:
            runs.append([])
        runs[-1].append(place)
    return runs


def _settle(
    matches: NDArray[np.float64],
    tokens: Sequence[Token],
    neighbours: Mapping[int, list[int]],
    spans: dict[int, Span],
) -> None:
    """Give nodes their words, the surest first, so that these can guide the doubtful."""
    starts, ends, heads = np.array([(token.start, token.end, token.head) for token in tokens]).T
    places = np.arange(len(tokens))
    taken = np.zeros(len(tokens), bool)
    for start, end in spans.values():
        taken |= (starts < end) & (ends > start)
    best = matches.max(axis=1)
    rivals = (matches >= best[:, None] - 0.05).sum(axis=1)
    for node in np.lexsort((-best, rivals > 1, best < 1)).tolist():
        if node in spans or best[node] < _MIN_MATCH:
            continue
        scores = np.where(matches[node] >= _MIN_MATCH, matches[node] - 0.5 * taken, -np.inf)
        for other in neighbours[node]:
            if other in spans:
                near = min(int(ends.searchsorted(spans[other][0], "right")), len(tokens) - 1)
                joined = (heads == near) | (places == heads[near])
                # A neighbour with many others says less about where this one lies.
                pull = _NEARNESS / len(neighbours[other])
                scores += pull * (joined + 3 / (3 + np.abs(places - near)))
        place = int(scores.argmax())
        spans[node] = tokens[place].start, tokens[place].end
        taken[place] = True


def _inherit(graph: Graph, neighbours: Mapping[int, list[int]], spans: dict[int, Span]) -> None:
    """Give a node that no word names the word that implies it: "teacher" for its ``person``."""
    implied = [(source, target) for source, role, target in graph.edges if role == "name"]
    for source, role, target in graph.edges:
        if graph.concepts[source].endswith(("-91", "-entity", "-quantity")):
            implied.insert(0 if role in ("ARG2", "unit") else len(implied), (source, target))
    for source, role, target in graph.edges:
        if graph.concepts[target] in _WORDLESS and role.startswith("ARG"):
            # The word of a role, or of a verb that has no other participant, comes first.
            implied.insert(0 if len(neighbours[source]) == 1 else len(implied), (target, source))
    named = {source: target for source, role, target in graph.edges if role == "name"}
    for node, host in [*named.items(), *implied, *implied]:
        if node not in spans and host in spans:
            spans[node] = spans[host]
