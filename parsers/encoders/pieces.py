"""Cuts texts into an encoder's word pieces."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from quasiphrase.data.storage.codec import collector_paused

_WORD_START = "▁"


class Pieces:
    """An encoder's vocabulary.

    A tokenizer with all 250,000 pieces of a multilingual one takes a second and 280 MB to build,
    so each is built with just those that some texts could use. It cuts them as the whole would.
    """

    def __init__(self, path: Path) -> None:
        with collector_paused():
            stored = json.loads(path.read_bytes()) | {"padding": None, "truncation": None}
        self._stored = stored
        self._is_divided = stored["model"].get("type") == "Unigram" and _splits_at_spaces(stored)
        if self._is_divided:
            pieces, scores = zip(*stored["model"].pop("vocab"), strict=True)
            # As arrays and one string, they take a tenth of the memory.
            self._letters, self._scores = "".join(pieces), np.array(scores)
            self._starts, self._hashes = np.cumsum([0, *map(len, pieces)]), _hashes(pieces)
            self._longest = int(np.diff(self._starts).max())
            self._whole = self._with_only([])[0]
        else:
            self._whole = Tokenizer.from_str(json.dumps(stored))
        self.ends = self._whole.encode("").ids
        """The pieces that open and close a window."""

    def tokenizer(self, texts: Sequence[str]) -> tuple[Tokenizer, Sequence[int]]:
        """Return a tokenizer for these texts alone, and the encoder's number for each of its."""
        if not self._is_divided:
            return self._whole, range(self._whole.get_vocab_size())
        normaliser, parts = self._whole.normalizer, {""}
        plain = map(normaliser.normalize_str, texts) if normaliser else texts
        for word in {word for text in plain for word in text.split(" ")}:
            for start in range(len(word)):
                ends = range(start + 1, min(start + self._longest, len(word)) + 1)
                parts.update([word[start:end] for end in ends])
        usable = np.isin(self._hashes, _hashes([*parts, *(_WORD_START + part for part in parts)]))
        return self._with_only(np.flatnonzero(usable).tolist())

    def _with_only(self, wanted: Sequence[int]) -> tuple[Tokenizer, Sequence[int]]:
        added, unknown = self._stored["added_tokens"], self._stored["model"]["unk_id"]
        rarest = int(self._scores.argmin())  # An unknown character is priced from it.
        numbers = sorted({*wanted, unknown, rarest, *(token["id"] for token in added)})
        starts, scores = self._starts.item, self._scores.item
        vocabulary = [(self._letters[starts(n) : starts(n + 1)], scores(n)) for n in numbers]
        model = self._stored["model"] | {"vocab": vocabulary, "unk_id": numbers.index(unknown)}
        added = [token | {"id": numbers.index(token["id"])} for token in added]
        stored = self._stored | {"model": model, "added_tokens": added}
        return Tokenizer.from_str(json.dumps(stored)), numbers


def _hashes(pieces: Sequence[str]) -> NDArray[np.int64]:
    return np.fromiter(map(hash, pieces), np.int64, len(pieces))


def _splits_at_spaces(stored: dict) -> bool:
    """Whether no piece can span two words, and every added token is a piece too."""
    steps = (stored.get("pre_tokenizer") or {}).get("pretokenizers", ())
    kinds = [(step["type"], step.get("replacement", _WORD_START)) for step in steps]
    size = len(stored["model"]["vocab"])
    is_plain = kinds == [("WhitespaceSplit", _WORD_START), ("Metaspace", _WORD_START)]
    has_unknown = stored["model"].get("unk_id") is not None and not stored["model"].get(
        "byte_fallback"
    )
    return is_plain and has_unknown and all(one["id"] < size for one in stored["added_tokens"])
