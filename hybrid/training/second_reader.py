"""Trains the second reader to tell a reworking from the sentences that merely look like it."""

import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from quasiphrase.data.analysis import Utterance
from quasiphrase.data.progress import progress
from quasiphrase.hybrid.core.pool import Pool
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.core.rarity import Rarity
from quasiphrase.hybrid.scoring import second_reader
from quasiphrase.hybrid.scoring.second_reader import Words
from quasiphrase.hybrid.signals.clause import topic_vectors
from quasiphrase.hybrid.signals.cosine import sentence_vectors
from quasiphrase.hybrid.training.reworkings import Reworking, least_alike, read_reworkings
from quasiphrase.hybrid.training.standard import StandardData
from quasiphrase.hybrid.training.tuning import MIX
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.lexicon.lexicon import Lexicon

SHARE_OF_MIX = 0.6
RIVALS, NEAREST, BATCH, MOST_WORDS = 5, 40, 32, 32
PASSES, RATE, DECAY = 3, 2e-3, 0.05


class Contest(NamedTuple):
    """A sentence, its reworking, and the nearest sentences that are neither."""

    asked: Profile
    answer: Profile
    rivals: list[Profile]


def fit_second_reader(data: StandardData, analyser: Analyser) -> bytes:
    """Return its file."""
    return second_reader.to_bytes(train(contests(data, analyser)))


def contests(data: StandardData, analyser: Analyser) -> list[Contest]:
    """Take the least word-alike pairs of the encoder's sets, each from both of its sides."""
    rarity, found = Rarity(), list[Contest]()
    for name, most in MIX:
        rows = read_reworkings(data.folder, name, "encoder")
        rows = data.sample(least_alike(rows, round(SHARE_OF_MIX * most)))
        said = [Utterance(row[side], row[3 + side]) for side in (0, 1) for row in rows]
        analyses = analyser.analyse_utterances(said, graphs=False)
        profiles = {analysis: Profile(analysis, rarity) for analysis in analyses}
        both = [profiles[analysis] for analysis in analyses]
        sides = both[: len(rows)], both[len(rows) :]
        found += (*_contests(rows, *sides), *_contests(rows, *sides[::-1]))
    return found


def _contests(
    rows: Sequence[Reworking], asking: Sequence[Profile], answering: Sequence[Profile]
) -> Iterator[Contest]:
    partners: dict[Profile, set[Profile]] = {}
    for one, other in zip(asking, answering, strict=True):
        partners.setdefault(one, {one}).add(other)
    places = _places(answering)
    for row, one, place, other in zip(rows, asking, _places(asking), answering, strict=True):
        nearest = np.argsort(places @ -place)[: 3 * NEAREST].tolist()
        rivals = dict.fromkeys(
            rival
            for number in nearest
            if (rival := answering[number]) not in partners[one]
            and rival.keys
            and rival.language == other.language
            and rows[number].group != row.group
        )
        if one.keys and other.keys and len(rivals) >= RIVALS:
            yield Contest(one, other, list(rivals)[:NEAREST])


def _places(sides: Sequence[Profile]) -> Any:
    if not sides:
        return []
    pool = Pool([side.analysis for side in sides], Rarity(), Lexicon())
    return np.hstack([sentence_vectors(pool), topic_vectors(pool)])


def train(examples: Sequence[Contest]) -> dict[str, Any]:
    """Return the weights."""
    chance, noise = random.Random(0), torch.Generator().manual_seed(0)
    width = examples[0].asked.analysis.word_vectors.shape[1]
    weights = {
        name: torch.randn(shape, generator=noise) * shape[0] ** -0.5
        for name, shape in second_reader.shapes(width).items()
    }
    weights["recast_out"].zero_()
    optimiser = torch.optim.AdamW([w.requires_grad_() for w in weights.values()], RATE)
    optimiser.param_groups[0]["weight_decay"] = DECAY
    ordered = sorted(examples, key=lambda one: len(one.asked.keys))
    batches = [ordered[first : first + BATCH] for first in range(0, len(ordered), BATCH)]
    steps = [batch for _ in range(PASSES) for batch in chance.sample(batches, len(batches))]
    with progress("Training the second reader", len(steps)) as advance:
        for number, batch in enumerate(steps):
            optimiser.param_groups[0]["lr"] = RATE * (1 - number / len(steps))
            offered = [[one.answer, *chance.sample(one.rivals, RIVALS)] for one in batch]
            asked = _words(weights, [[one.asked] for one in batch])
            logits = second_reader.judge(weights, asked, _words(weights, offered), torch)
            cross_entropy(logits, torch.zeros(len(batch), dtype=torch.long)).backward()
            optimiser.step()
            optimiser.zero_grad()
            advance(1)
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _words(weights: dict[str, Any], rows: list[list[Profile]]) -> Words:
    sides = [second_reader.key_words(side) for row in rows for side in row]
    plain, rarity = (
        pad_sequence([torch.from_numpy(own[:MOST_WORDS]) for own in part], batch_first=True)
        for part in zip(*sides, strict=True)
    )
    shape = len(rows), len(rows[0])
    return second_reader.recast(
        weights, plain.unflatten(0, shape), rarity.unflatten(0, shape), torch
    )
