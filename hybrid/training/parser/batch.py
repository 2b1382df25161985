"""Groups training sentences, and pads each group to one length."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from quasiphrase.parsers.amr.features import Featuriser
from quasiphrase.parsers.amr.words import Words


@dataclass(frozen=True)
class Features:
    """What the parser would read of one sentence, a row a token, in small types."""

    states: NDArray[np.floating]
    words: NDArray[np.int32]
    tags: NDArray[np.int16]
    relations: NDArray[np.int16]
    heads: NDArray[np.int16]
    kinship: NDArray[np.int8]
    labels: list[tuple[str, ...]]
    candidates: NDArray[np.int16]

    @classmethod
    def of(cls, words: Words, featuriser: Featuriser, silver: bool) -> Self:
        """Return a sentence's arrays."""
        own, places = featuriser.batch([words], silver), np.arange(len(words.tokens))
        return cls(
            words.states,
            own.words.astype(np.int32),
            own.tags.astype(np.int16),
            own.relations.astype(np.int16),
            own.heads.astype(np.int16),
            own.kinship(places[:, None], places).astype(np.int8),
            [own.labels[kind] for kind in own.kinds],
            own.candidates[own.kinds].astype(np.int16),
        )


class Batch:
    """What the network reads of some sentences."""

    def __init__(self, sentences: Sequence[Features]) -> None:
        self.lengths = torch.tensor([len(sentence.words) for sentence in sentences])
        self.states = padded([sentence.states for sentence in sentences], np.float32)
        self.words = padded([sentence.words for sentence in sentences])
        self.tags = padded([sentence.tags for sentence in sentences])
        self.relations = padded([sentence.relations for sentence in sentences])
        self.heads = padded([sentence.heads for sentence in sentences])
        self.kinship = padded([sentence.kinship for sentence in sentences])
        self.candidates = padded([sentence.candidates for sentence in sentences])


def padded(arrays: Sequence[NDArray[Any]], dtype: type = np.int64) -> Tensor:
    """Stack arrays of unequal shape, filling with zeros."""
    shape = np.max([own.shape for own in arrays], axis=0)
    stacked: NDArray[Any] = np.zeros((len(arrays), *shape), dtype=dtype)
    for target, own in zip(stacked, arrays, strict=True):
        target[tuple(map(slice, own.shape))] = own
    return torch.from_numpy(stacked)


def batches_by_length(lengths: Sequence[float], budget: int) -> list[list[int]]:
    """Group indexes so that each group, padded to its longest, holds about *budget* tokens."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > budget:
            batches.append([])
        batches[-1].append(index)
    return batches
