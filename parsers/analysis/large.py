"""The two larger models of `--effort thorough`, with 8-bit weights and one text at a time."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from quasiphrase.cores import usable_cores
from quasiphrase.data.analysis import Utterance
from quasiphrase.parsers.encoders.bert import Bert
from quasiphrase.parsers.encoders.bert_graph import BertWriter
from quasiphrase.parsers.encoders.rounding import Floats
from quasiphrase.parsers.encoders.runtime import open_session
from quasiphrase.parsers.models.store import encoder_folder

CROSS_ENCODER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
ENGLISH_ENCODER = "sentence-transformers/all-mpnet-base-v2"
_MOST_PIECES, _FIRST_POSITION = 256, 2

Item = TypeVar("Item")
Result = TypeVar("Result")


class LargeModels:
    """Each is downloaded and loaded when it is first needed."""

    def __init__(self) -> None:
        self._vectors: dict[str, Floats] = {}

    def read(
        self, pairs: Sequence[tuple[Utterance, Utterance]], cross_english: bool = True
    ) -> NDArray[np.float64]:
        """Return for each (suspect, source) the cross-encoder's score and, in English, a cosine."""
        found = np.full((len(pairs), 2), np.nan)
        english = {n: pair for n, pair in enumerate(pairs) if {s.language for s in pair} == {"en"}}
        if rows := [n for n in range(len(pairs)) if cross_english or n not in english]:
            crossed = [(pairs[row][1].text, pairs[row][0].text) for row in rows]
            found[rows, 0] = _on_every_core(self._cross.score, crossed)
        if new := list({s.text for pair in english.values() for s in pair} - self._vectors.keys()):
            self._vectors |= zip(new, _on_every_core(self._english.vector, new), strict=True)
        for row, (suspect, source) in english.items():
            found[row, 1] = self._vectors[suspect.text] @ self._vectors[source.text]
        return found

    @cached_property
    def _cross(self) -> "_Network":
        return _Network(CROSS_ENCODER)

    @cached_property
    def _english(self) -> "_Network":
        return _Network(ENGLISH_ENCODER)


def _on_every_core(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    with ThreadPoolExecutor(usable_cores()) as threads:
        return list(threads.map(work, items))


class _Network:
    """An XLM-RoBERTa or an MPNet: BERT's layers under other names, and with other positions."""

    def __init__(self, name: str) -> None:
        folder = encoder_folder(name)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_PIECES)
        bert = Bert(folder)
        self._tensor, self._embeddings = bert.tensor, bert.words
        self._positions = bert.positions[_FIRST_POSITION:]
        self._bias = None
        if bert.is_biased:
            by_bucket = bert.tensor("encoder.relative_attention_bias.weight")
            self._bias = by_bucket[_distance_buckets()].transpose(2, 0, 1)[None]
        self._session = open_session(BertWriter(bert).last_states())

    def vector(self, text: str) -> Floats:
        mean = self._states(text).mean(axis=0)
        return mean / np.linalg.norm(mean)

    def score(self, texts: tuple[str, str]) -> float:
        def linear(state: Floats, name: str) -> Floats:
            get = self._tensor
            return get(f"classifier.{name}.weight") @ state + get(f"classifier.{name}.bias")

        return float(linear(np.tanh(linear(self._states(*texts)[0], "dense")), "out_proj")[0])

    def _states(self, text: str, second: str | None = None) -> Floats:
        pieces = self._tokenizer.encode(text, second).ids
        embedded = self._embeddings.of(pieces)
        inputs = {"embedded": (embedded + self._positions[: len(pieces)])[None]}
        if self._bias is not None:
            inputs["bias"] = np.ascontiguousarray(self._bias[..., : len(pieces), : len(pieces)])
        return self._session.run(None, inputs)[0][0]


def _distance_buckets() -> NDArray[np.int64]:
    """MPNet tells apart 16 distances each way: the first 8 exactly, then by their logarithm."""
    ahead = np.arange(_MOST_PIECES) - np.arange(_MOST_PIECES)[:, None]
    far = 8 + (2 * np.log2(abs(ahead).clip(8) / 8)).astype(np.int64)
    return 16 * (ahead > 0) + np.where(abs(ahead) < 8, abs(ahead), far.clip(max=15))
