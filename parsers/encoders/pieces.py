"""Cuts texts into an encoder's word pieces."""

import json
from collections.abc import Sequence
from pathlib import Path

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
        self._stored, self._numbers = stored, dict[str, int]()
        if stored["model"].get("type") == "Unigram" and _splits_at_spaces(stored):
            pieces, self._scores = zip(*stored["model"].pop("vocab"), strict=True)
            self._numbers = {piece: number for number, piece in enumerate(pieces)}
            self._longest = max(map(len, pieces))
            # An unknown character is priced from the least likely piece.
            needed = stored["model"]["unk_id"], self._scores.index(min(self._scores))
            self._unknown, self._rarest = (pieces[number] for number in needed)
            self._whole = self._with_only(set())[0]
        else:
            self._whole = Tokenizer.from_str(json.dumps(stored))
        self.ends = self._whole.encode("").ids
        """The pieces that open and close a window."""

    def tokenizer(self, texts: Sequence[str]) -> tuple[Tokenizer, Sequence[int]]:
        """Return a tokenizer for these texts alone, and the encoder's number for each of its."""
        if not self._numbers:
            return self._whole, range(self._whole.get_vocab_size())
        normaliser, parts = self._whole.normalizer, {""}
        plain = map(normaliser.normalize_str, texts) if normaliser else texts
        for word in {word for text in plain for word in text.split(" ")}:
            for start in range(len(word)):
                ends = range(start + 1, min(start + self._longest, len(word)) + 1)
                parts.update([word[start:end] for end in ends])
        return self._with_only(self._numbers.keys() & {*parts, *(_WORD_START + p for p in parts)})

    def _with_only(self, wanted: set[str]) -> tuple[Tokenizer, Sequence[int]]:
        added = self._stored["added_tokens"]
        wanted |= {self._unknown, self._rarest, *(token["content"] for token in added)}
        pieces = sorted(wanted, key=self._numbers.__getitem__)
        numbers = [self._numbers[piece] for piece in pieces]
        vocabulary = [(piece, self._scores[self._numbers[piece]]) for piece in pieces]
        model = self._stored["model"] | {"vocab": vocabulary, "unk_id": pieces.index(self._unknown)}
        added = [token | {"id": pieces.index(token["content"])} for token in added]
        stored = self._stored | {"model": model, "added_tokens": added}
        return Tokenizer.from_str(json.dumps(stored)), numbers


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
