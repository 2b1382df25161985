"""What every AMR parser offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Parse, Token, Utterance


@dataclass(frozen=True)
class ParserInput:
    """A sentence with all that is known of it before parsing."""

    utterance: Utterance
    tokens: tuple[Token, ...]
    states: NDArray[np.floating]
    """The encoder's middle layers, one row a token."""
    word_vectors: NDArray[np.int8]
    """As in `Analysis`."""


class Parser(Protocol):
    """Turns sentences into graphs whose nodes carry the spans of their words."""

    @property
    def signature(self) -> str:
        """Names the parser and changes whenever its output would. Loads no model."""

    def parse(self, sentences: Sequence[ParserInput]) -> list[Parse]:
        """Return one result a sentence, in order; one that fails does not spoil the others."""
