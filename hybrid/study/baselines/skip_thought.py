"""A compact Skip-Thought model (Kiros et al. 2015): one GRU encoder and two GRU decoders."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from quasiphrase.data.progress import progress
from quasiphrase.errors import InputError
from quasiphrase.hybrid.study.baselines.pooling import Vectors, words

VOCABULARY = 8000
HASHED = 2000
"""Rows shared by all other words, so that the encoder can still tell two of them apart."""
WORD_SIZE, THOUGHT_SIZE = 128, 256
EPOCHS = 2
_TRAINING_WORDS = 24
_BATCH_SIZE = 64
_BOUNDARY, _OTHER, _FIRST_WORD = 0, 1, 2
_IGNORED = -1


class _Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Embedding(VOCABULARY + HASHED, WORD_SIZE)
        self.encoder = nn.GRU(WORD_SIZE, THOUGHT_SIZE, batch_first=True)
        self.decoders = nn.ModuleList(
            nn.GRU(WORD_SIZE, THOUGHT_SIZE, batch_first=True) for _ in ("previous", "next")
        )
        self.reminder = nn.Linear(THOUGHT_SIZE, WORD_SIZE)
        self.output = nn.AdaptiveLogSoftmaxWithLoss(THOUGHT_SIZE, VOCABULARY, [300, 2000])

    def think(self, sentences: Sequence[torch.Tensor]) -> torch.Tensor:
        states, _ = self.encoder(self.embed(pad_sequence(sentences, batch_first=True)))
        return states[torch.arange(len(sentences)), [len(row) - 1 for row in sentences]]

    def loss(
        self, side: int, thoughts: torch.Tensor, neighbours: Sequence[torch.Tensor]
    ) -> torch.Tensor:
        """Return the cost of spelling out the neighbours, each of which ends with a boundary."""
        wanted = pad_sequence(neighbours, batch_first=True, padding_value=_IGNORED)
        given = nn.functional.pad(wanted[:, :-1].clamp(min=0), (1, 0), value=_BOUNDARY)
        inputs = self.embed(given) + self.reminder(thoughts)[:, None]
        states, _ = self.decoders[side](inputs, thoughts[None].contiguous())
        real = wanted != _IGNORED
        return self.output(states[real], wanted.where(wanted < VOCABULARY, _OTHER)[real]).loss


class SkipThought:
    """Learns sentence vectors by predicting the sentences on either side. It starts untrained."""

    def __init__(self, vocabulary: Sequence[str], seed: int = 0) -> None:
        self._rows = {word: row for row, word in enumerate(vocabulary, _FIRST_WORD)}
        self._seed = seed
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self._network = _Network()
        self.losses_: list[float] = []

    @classmethod
    def for_text(cls, documents: Sequence[Sequence[str]], seed: int = 0) -> Self:
        """Return an untrained model that knows the commonest words of *documents*."""
        counts = Counter(word for texts in documents for text in texts for word in words(text))
        return cls([word for word, _ in counts.most_common(VOCABULARY - _FIRST_WORD)], seed)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray]) -> Self:
        """Return the model that `to_arrays` described."""
        model = cls(arrays["vocabulary"].tolist())
        names = model._network.state_dict()
        model._network.load_state_dict({name: torch.tensor(arrays[name]) for name in names})
        return model

    def to_arrays(self) -> dict[str, NDArray]:
        """Return the vocabulary and the weights."""
        weights = {name: value.numpy() for name, value in self._network.state_dict().items()}
        return {"vocabulary": np.array(list(self._rows), str), **weights}

    def fit(self, documents: Sequence[Sequence[str]], epochs: int = EPOCHS) -> Self:
        """Train on *documents*, each a run of sentences in reading order."""
        rows = [self._numbers(text, _TRAINING_WORDS) for texts in documents for text in texts]
        ends = np.cumsum([0, *map(len, documents)])
        middles = [i for start, end in pairwise(ends) for i in range(start + 1, end - 1)]
        if not middles:
            raise InputError("Skip-Thought needs running text, of three sentences at the least.")
        generator = np.random.default_rng(self._seed)
        optimiser = torch.optim.Adam(self._network.parameters(), lr=2e-3, fused=True)
        with progress("Training Skip-Thought", epochs * len(middles)) as advance:
            for _ in range(epochs):
                shuffled, losses = generator.permutation(middles), []
                for batch in np.array_split(shuffled, -(-len(middles) // _BATCH_SIZE)):
                    losses.append(self._step(rows, batch, optimiser))
                    advance(len(batch))
                self.losses_.append(float(np.mean(losses)))
        return self

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return the encoder's state after each text's last word."""
        with torch.inference_mode():
            return self._network.think([self._numbers(text) for text in texts]).numpy()

    def _step(
        self, rows: Sequence[torch.Tensor], batch: NDArray, optimiser: torch.optim.Optimizer
    ) -> float:
        thoughts = self._network.think([rows[i] for i in batch])
        before = self._network.loss(0, thoughts, [rows[i - 1] for i in batch])
        after = self._network.loss(1, thoughts, [rows[i + 1] for i in batch])
        loss = (before + after) / 2
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self._network.parameters(), 5.0)
        optimiser.step()
        return loss.item()

    def _numbers(self, text: str, limit: int | None = None) -> torch.Tensor:
        rows = [
            self._rows.get(word) or VOCABULARY + zlib.crc32(word.encode()) % HASHED
            for word in words(text)[:limit]
        ]
        return torch.tensor([*rows, _BOUNDARY])
