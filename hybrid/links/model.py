"""The fitted coefficients that judge candidate links."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from quasiphrase.errors import ResourceError
from quasiphrase.hybrid.links.candidates import Candidates
from quasiphrase.hybrid.links.words import Floats

FORMAT = "1"


class Round(NamedTuple):
    """A network with one hidden layer."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def chances(self, evidence: Floats) -> Floats:
        """Return the probability of a link for each column of *evidence*."""
        logits = np.maximum(evidence.T @ self.hidden + self.hidden_bias, 0) @ self.output
        return np.asarray(0.5 + 0.5 * np.tanh(0.5 * (logits + self.output_bias)), np.float32)


@dataclass(frozen=True)
class LinkModel:
    """The first round judges each pair of words alone; later ones also see the last's verdicts."""

    rounds: tuple[Round, ...]
    threshold: float

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `to_bytes` gave."""
        try:
            with safe_open(path, "np") as stored:
                about = stored.metadata()
                if about["format"] != FORMAT:
                    raise ResourceError(f"{path} is from another version of quasiphrase.")
                rounds = tuple(
                    Round(*(stored.get_tensor(f"{number}.{name}") for name in Round._fields))
                    for number in range(int(about["rounds"]))
                )
                return cls(rounds, float(about["threshold"]))
        except (OSError, SafetensorError, KeyError, TypeError) as error:
            raise ResourceError(f"{path} is missing or damaged.") from error

    def to_bytes(self) -> bytes:
        """Return the file of the coefficients."""
        arrays = {
            f"{number}.{name}": array
            for number, each in enumerate(self.rounds)
            for name, array in each._asdict().items()
        }
        about = {"format": FORMAT, "rounds": len(self.rounds), "threshold": self.threshold}
        return save(arrays, {key: str(value) for key, value in about.items()})

    def chances(self, candidates: Candidates) -> Floats:
        """Return the probability that each candidate is a link."""
        own = candidates.own_evidence()
        chances = self.rounds[0].chances(own)
        for later in self.rounds[1:]:
            chances = later.chances(np.concatenate([own, candidates.support(chances)]))
        return chances
