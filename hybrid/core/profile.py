"""What the signals need of one sentence, worked out on first use and kept for its other pairs."""

import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from quasiphrase import graphs
from quasiphrase.data.analysis import Analysis, Token, inverse_lengths
from quasiphrase.graphs.limits import size_problem
from quasiphrase.hybrid.core.rarity import Rarity
from quasiphrase.parsers.lexicon.lexicon import Entry, Lexicon
from quasiphrase.text import fold

View = TypeVar("View")

GRAM_LENGTH = 4
TELLING_WEIGHT = 1.3
"""A function word at least this rare, such as ``without``, counts as a key word."""
ABSTRACT_CONCEPTS = frozenset({"and", "or", "multi-sentence", "person", "thing", "amr-unknown"})
ABSTRACT_ENDINGS = ("-91", "-entity", "-quantity")


@dataclass(frozen=True, eq=False)
class Structure:
    """A dependency or AMR graph, tied to the words."""

    graph: "graphs.Graph"
    tokens: NDArray[np.int64]
    """For each node, the token that spells it, or -1."""

    @cached_property
    def prepared(self) -> "graphs.PreparedGraph":
        """The graph as the metrics read it."""
        return graphs.PreparedGraph(self.graph, _codes())

    @cached_property
    def labels(self) -> NDArray[np.int64]:
        """For each node, a hash of its concept."""
        return np.array([zlib.crc32(name.encode(errors="replace")) for name in self.graph.concepts])

    @cached_property
    def has_token(self) -> NDArray[np.bool_]:
        """For each node."""
        return self.tokens >= 0

    @cached_property
    def nodes_by_word(self) -> Mapping[int, list[int]]:
        """The nodes that each token spells."""
        nodes: dict[int, list[int]] = {}
        for node, word in enumerate(self.tokens.tolist()):
            nodes.setdefault(word, []).append(node)
        return nodes

    @cached_property
    def wordless_neighbours(self) -> Mapping[int, list[tuple[bool, int]]]:
        """The nodes such as ``and`` beside each node, and whether each lies below it."""
        words, around = self.tokens.tolist(), dict[int, list[tuple[bool, int]]]()
        for head, _, tail in self.graph.edges:
            if words[tail] < 0:
                around.setdefault(head, []).append((True, tail))
            if words[head] < 0:
                around.setdefault(tail, []).append((head == tail, head))
        return around

    def word_edges(self) -> list[tuple[int, str, int]]:
        """Return each edge's head, role and dependant, as tokens."""
        tokens = self.tokens.tolist()
        return [(tokens[head], role, tokens[tail]) for head, role, tail in self.graph.edges]


class Profile:
    """One sentence."""

    def __init__(
        self, analysis: Analysis, rarity: Rarity | None = None, lexicon: Lexicon | None = None
    ) -> None:
        self.analysis, self.text = analysis, analysis.text
        self.tokens, self.language = analysis.tokens, analysis.language
        self._rarity, self._lexicon = rarity, lexicon
        self.words = [i for i, token in enumerate(self.tokens) if _has_letters(token.text)]
        self._views: dict[Callable[..., Any], Any] = {}

    def view(self, work: Callable[["Profile"], View]) -> View:
        """Return ``work(self)``, computing it only once. Signals keep their own forms here."""
        if work not in self._views:
            self._views[work] = work(self)
        return self._views[work]

    @cached_property
    def lexicon(self) -> Lexicon:
        """The run's lexicon, or else the shipped one."""
        return self._lexicon or Lexicon()

    @cached_property
    def has_lexicon(self) -> bool:
        """Whether the lexicon knows its language."""
        return self.lexicon.covers(self.language)

    @cached_property
    def token_weights(self) -> NDArray[np.float32]:
        """Each token's rarity; 0 for a mark."""
        weights = np.zeros(len(self.tokens), dtype=np.float32)
        weights[self.words] = self._word_weights
        return weights

    @cached_property
    def keys(self) -> list[int]:
        """The tokens that carry the meaning. `weights` and `entries` follow this order."""
        weighed = zip(self.words, self._word_weights, strict=True)
        return [i for i, weight in weighed if is_key(self.tokens[i], weight)] or self.words

    @cached_property
    def _word_weights(self) -> list[float]:
        rarity = self._rarity or Rarity()
        return [rarity.weight(self.tokens[index], self.language) for index in self.words]

    @cached_property
    def weights(self) -> NDArray[np.float32]:
        """The rarity of each key word."""
        return self.token_weights[self.keys]

    @cached_property
    def total_weight(self) -> float:
        """How much it says."""
        return float(self.weights.sum())

    @cached_property
    def inverse_lengths(self) -> NDArray[np.float32]:
        """What brings each token's vector to unit length."""
        return inverse_lengths(self.analysis.word_vectors)

    @cached_property
    def unit_vectors(self) -> NDArray[np.float32]:
        """Each token's vector at that length."""
        return self.analysis.unit_word_vectors()

    @cached_property
    def key_vectors(self) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
        """The key words' vectors, and their `inverse_lengths`."""
        return self.analysis.word_vectors[self.keys], self.inverse_lengths[self.keys]

    @cached_property
    def forms(self) -> list[str]:
        """The words in lower case, without accents."""
        return [fold(self.tokens[index].text) for index in self.words]

    @cached_property
    def grams(self) -> NDArray[np.uint32]:
        """Hashes of its distinct character 4-grams, sorted."""
        return np.unique(gram_hashes(spelled_out(self.forms)))

    @cached_property
    def entries(self) -> list[Entry]:
        """What the lexicon knows of each key word."""
        return [self.lexicon.entry_of(self.tokens[index], self.language) for index in self.keys]

    @cached_property
    def tree(self) -> Structure | None:
        """The dependency graph of its content words."""
        if not self.analysis.has_tree:
            return None
        _, _, _, lemmas, tags, _, relations, heads = zip(*self.tokens, strict=True)
        graph = graphs.dependency_graph(lemmas, tags, relations, heads)
        return _structure(graph, [span[0] if span else -1 for span in graph.spans])

    @cached_property
    def amr(self) -> Structure | None:
        """Its meaning graph."""
        graph = self.analysis.parse.graph
        if graph is None:
            return None
        starts = [token.start for token in self.tokens]
        named = {source for source, role, _ in graph.edges if role == "name"}
        tokens = [-1] * len(graph.concepts)
        for node, (concept, span) in enumerate(zip(graph.concepts, graph.spans, strict=False)):
            abstract = concept in ABSTRACT_CONCEPTS or concept.endswith(ABSTRACT_ENDINGS)
            if span and starts and (node in named or not abstract):
                tokens[node] = min(bisect_left(starts, span[0]), len(starts) - 1)
        return _structure(graph, tokens)


@cache
def _codes() -> Any:
    from quasiphrase.graphs.prepared import Codes  # It brings the compiler.

    return Codes()


def _structure(graph: "graphs.Graph", tokens: list[int]) -> Structure | None:
    if size_problem(len(graph.concepts), len(graph.edges) + len(graph.attributes)):
        return None
    return Structure(graph, np.array(tokens))


def is_word(token: Token) -> bool:
    """Whether it is no mere mark."""
    return _has_letters(token.text)


@lru_cache(100_000)
def _has_letters(text: str) -> bool:
    return any(map(str.isalnum, text))


def is_key(word: Token, weight: float) -> bool:
    """Whether a word of that rarity carries meaning."""
    return word.is_content or word.pos == "PRON" or weight >= TELLING_WEIGHT


def spelled_out(forms: Iterable[str]) -> str:
    """Return the string that a sentence's character 4-grams are taken from."""
    return f" {' '.join(forms)} ".ljust(GRAM_LENGTH)


def text_hash(text: str) -> int:
    """Return 32 bits that stand for a word, the same in every process."""
    return zlib.crc32(text.encode(errors="replace"))


def gram_hashes(text: str) -> NDArray[np.uint32]:
    """Return a hash of the 4-gram that begins at each character."""
    letters = np.frombuffer(text.encode("utf-32-le", "replace"), dtype=np.uint32)
    hashes = np.zeros(len(letters) - GRAM_LENGTH + 1, dtype=np.uint32)
    for shift in range(GRAM_LENGTH):
        hashes = (hashes + letters[shift : shift + len(hashes)]) * np.uint32(2654435761)
    return hashes
