"""A sample of a whole shelf, against which a few sentences picked from it are judged.

Sentences picked for one question all resemble it and each other. Among themselves its words would
look common and none would stand out, so scores would fall far below those of a whole search.
"""

from collections.abc import Sequence

from quasiphrase.data.analysis import Analysis
from quasiphrase.hybrid.core.pool import Pool
from quasiphrase.hybrid.core.rarity import Rarity
from quasiphrase.hybrid.search.channels import Channel, evenly
from quasiphrase.hybrid.search.spaces import Space
from quasiphrase.parsers.lexicon.lexicon import Lexicon

SAMPLE = 2000


class Backdrop:
    """How rare each word and feature is on a shelf, and what its sentences are usually like."""

    def __init__(self, shelf: Sequence[Analysis], lexicon: Lexicon) -> None:
        self.rarity = Rarity(shelf)
        self._sample = Pool([shelf[i] for i in evenly(len(shelf), SAMPLE)], self.rarity, lexicon)
        self._spaces: dict[str, Space] = {}

    def space(self, channel: Channel) -> Space:
        """Return the sample as *channel* sees it."""
        if channel.name not in self._spaces:
            self._spaces[channel.name] = channel.space(self._sample)
        return self._spaces[channel.name]
