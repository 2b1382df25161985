"""Fits the network, an epoch at a time, with a checkpoint after each."""

import copy
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save

from quasiphrase.data.atomic import write_bytes
from quasiphrase.data.progress import progress
from quasiphrase.hybrid.training.parser.batch import batches_by_length
from quasiphrase.hybrid.training.parser.loss import losses
from quasiphrase.hybrid.training.parser.network import Network
from quasiphrase.hybrid.training.parser.targets import Target
from quasiphrase.parsers.amr.tags import source_tag
from quasiphrase.parsers.amr.vocabulary import Vocabulary

BATCH_TOKENS = 640
PEAK_RATE = 2.5e-3
WARM_UP = 0.02
DECAY_FROM = 0.45
WEIGHT_DECAY = 0.03
AVERAGE_FROM = 0.55
"""The mean of the later weights parses better than the last ones, which overfit."""
SILVER_BLEND = 0.3
FINAL_SILVER_SHARE = 0.45
"""Silver graphs teach breadth early; the last epochs lean on gold ones."""


class Trainer:
    """Owns the network, its optimiser and a running average of its weights."""

    def __init__(
        self, vocabulary: Vocabulary, state_width: int, epochs: int, seed: int, checkpoint: Path
    ) -> None:
        self._epochs, self._seed, self._checkpoint = epochs, seed, checkpoint
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self._network = Network(vocabulary, state_width)
        self._average = copy.deepcopy(self._network)
        self._tags = vocabulary.numbers["tags"]
        self._optimiser = torch.optim.AdamW(
            self._network.parameters(), betas=(0.9, 0.97), weight_decay=WEIGHT_DECAY, fused=True
        )
        self.epochs_done = 0
        if checkpoint.exists():
            self._restore()

    def run_epoch(self, targets: Sequence[Target]) -> list[float]:
        """Train once over a draw from *targets*, and return the mean losses a node."""
        chance = np.random.default_rng([self._seed, self.epochs_done])
        batches = self._draw(targets, chance)
        total = torch.zeros(4)
        title = f"Epoch {self.epochs_done + 1} of {self._epochs}"
        with torch.random.fork_rng(devices=[]), progress(title, len(batches)) as advance:
            torch.manual_seed(int(chance.integers(2**31)))
            for number, batch in enumerate(batches):
                done = (self.epochs_done + number / len(batches)) / self._epochs
                total += self._step(batch, done)
                self._update_average(max(0, done - AVERAGE_FROM) * self._epochs * len(batches))
                advance(1)
        self.epochs_done += 1
        self._store()
        return (total / sum(len(target.nodes) for batch in batches for target in batch)).tolist()

    def result(self) -> Network:
        """Return the network to parse with.

        It reads every sentence as from a gold corpus with some silver in it, since the gold
        corpora are narrow.
        """
        network = copy.deepcopy(self._average)
        gold, silver = (self._tags.get(source_tag(silver)) for silver in (False, True))
        if gold and silver:
            vectors = network.words.tags.weight.data
            vectors[gold].lerp_(vectors[silver], SILVER_BLEND)
        return network

    def _draw(self, targets: Sequence[Target], chance: np.random.Generator) -> list[list[Target]]:
        silver_share = 1 - (1 - FINAL_SILVER_SHARE) * (self.epochs_done / self._epochs) ** 2
        drawn = [
            target
            for target in targets
            for _ in range(
                math.floor(
                    target.repeats * (silver_share if target.silver else 1) + chance.random()
                )
            )
        ]
        lengths = [len(target.features.words) + chance.random() for target in drawn]
        batches = batches_by_length(lengths, BATCH_TOKENS)
        return [[drawn[i] for i in batches[number]] for number in chance.permutation(len(batches))]

    def _step(self, batch: Sequence[Target], done: float) -> torch.Tensor:
        share = min((done + 1e-4) / WARM_UP, 1, 0.03 + (1 - done) / (1 - DECAY_FROM))
        self._optimiser.param_groups[0]["lr"] = PEAK_RATE * share
        self._optimiser.zero_grad()
        parts = losses(self._network, batch)
        (parts.sum() / BATCH_TOKENS).backward()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 2.0, foreach=True)
        self._optimiser.step()
        return parts.detach()

    def _update_average(self, steps_averaged: float) -> None:
        pairs = zip(self._average.parameters(), self._network.parameters(), strict=True)
        for average, current in pairs:
            average.data.lerp_(current.data, 1 / (1 + steps_averaged))

    def _store(self) -> None:
        tensors = {"epochs": torch.tensor(self.epochs_done)}
        for name, parameter in self._network.named_parameters():
            tensors[f"network:{name}"] = parameter.detach()
            tensors[f"average:{name}"] = self._average.get_parameter(name).detach()
            for key, value in self._optimiser.state[parameter].items():
                tensors[f"{key}:{name}"] = value
        write_bytes(self._checkpoint, save(tensors))

    def _restore(self) -> None:
        tensors = load_file(self._checkpoint)
        self.epochs_done = int(tensors.pop("epochs"))
        for label, value in tensors.items():
            key, name = label.split(":")
            if key in ("network", "average"):
                owner = self._network if key == "network" else self._average
                owner.get_parameter(name).data.copy_(value)
            else:
                self._optimiser.state[self._network.get_parameter(name)][key] = value.clone()
