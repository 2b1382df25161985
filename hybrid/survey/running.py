"""The stages of a survey: pairs, the false-discovery rate over them, then shared passages."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from scipy.stats import false_discovery_control

from quasiphrase.data.storage.scratch import Scratch
from quasiphrase.errors import ConfigError, InputError
from quasiphrase.hybrid.core.findings import Findings, Verdict
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.hybrid.core.signal import Signal
from quasiphrase.hybrid.judge.matches import Selection
from quasiphrase.hybrid.pipeline import Pipeline
from quasiphrase.hybrid.shelf.editions import editions
from quasiphrase.hybrid.shelf.inputs import UNLOAD_FROM
from quasiphrase.hybrid.shelf.stacks import Stacks, Volume
from quasiphrase.hybrid.survey.commonplaces import Commons
from quasiphrase.hybrid.survey.dates import by_date
from quasiphrase.hybrid.survey.following import Follower
from quasiphrase.hybrid.survey.pairing import Pairing, is_suggestive
from quasiphrase.hybrid.survey.result import SharedPassage, Survey, Tie

SCREENED_FROM = 13
"""Documents."""
_FEWEST_SENTENCES = 3
# Where no tie vouches for a match: the scores that it needs with a third document, and without.
_LIKELY, _SURE = 0.25, 0.6


@dataclass(frozen=True)
class Plan:
    """What a survey is asked for. Making one checks it."""

    fdr: float = 0.05
    top: int = 5
    every_pair: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.fdr < 1:
            raise ConfigError(f"--fdr must be between 0 and 1, such as 0.05, not {self.fdr:g}.")
        if self.top < 1:
            raise ConfigError(f"--top must be 1 or more, not {self.top}.")


def run(pipeline: Pipeline, stacks: Stacks, plan: Plan) -> Survey:
    """Compare every document with every other."""
    shelf, warnings = stacks.volumes(pipeline.analyser, pipeline.scorer.reads_amr)
    volumes = _comparable(shelf, warnings)
    documents = tuple(volume.document for volume in volumes.values())
    texts = (volume.text() for volume in volumes.values())
    works = editions(texts, pipeline.scorer.bundle.cosines.sentences, Scratch().put)
    if sum(volume.size for volume in shelf) > UNLOAD_FROM:
        pipeline.analyser.models.unload()
    screen = len(volumes) >= SCREENED_FROM and not plan.every_pair
    order = {name: number for number, name in enumerate(volumes)}
    ties, versions, best, results = [], {}, {}, Scratch()
    compared = Pairing(pipeline, volumes, stacks.options).compare(Selection(plan.top), screen)
    for suspect, verdict, found in compared:
        tie = _tie(suspect, verdict, order, works)
        if found:
            versions = dict(found.versions)
            warnings += found.warnings
            best[tie.documents] = _followed(_shown(found), tie)
            if is_suggestive(verdict) or best[tie.documents]:
                tie = replace(tie, fetch=_stored(found, results))
        ties.append(tie)
        del found
    ties = _held_to(ties, plan.fdr)

    matches = [match for tie in ties for match in _followed(best.get(tie.documents, []), tie)]
    follower, related = Follower(volumes, matches), [tie for tie in ties if tie.related]
    pairs = {frozenset(tie.documents) for tie in related}
    threads = [
        one
        for one in follower.threads()
        if len(one.places) > 2 or frozenset(one.places) in pairs or one.matches[0].score >= _SURE
    ]
    commons = Commons(documents, related, threads)
    by_kind = defaultdict(list)
    for thread in threads:
        by_kind[commons.commonplace(thread)].append(thread)
    passages = [
        SharedPassage(follower.witnesses(joined), commons.works(joined[0].places), kind)
        for kind, own in by_kind.items()
        for joined in follower.passages(own)
    ]
    passages.sort(key=lambda one: _place_of(one, order))
    ties = [commons.qualified(tie) for tie in ties]
    ties.sort(key=lambda tie: (not tie.related, -tie.strong_matches, tie.p_value or 1))
    return Survey(
        documents,
        tuple(ties),
        tuple(passages),
        {name: volume.size for name, volume in volumes.items()},
        {"sources": list(stacks.sources), **asdict(plan), "screened": screen},
        versions or {**pipeline.analyser.models.versions, **pipeline.scorer.versions},
        tuple(dict.fromkeys(warnings)),
    )


def _comparable(shelf: Sequence[Volume], warnings: list[str]) -> dict[str, Volume]:
    """Return the documents that are long enough for a verdict, by date, and warn of the others."""
    short = [one.name for one in shelf if one.size < _FEWEST_SENTENCES]
    long = {one.name: one for one in shelf if one.size >= _FEWEST_SENTENCES}
    if len(long) < 2:
        raise InputError(
            f"A survey needs two documents of {_FEWEST_SENTENCES} sentences or more, and there "
            f"{'is one' if long else 'are none'}. To search one text in itself, or short records "
            "in each other, name it to `find` as both suspect and source."
        )
    warnings += (f"Left out {name}: it has under {_FEWEST_SENTENCES} sentences." for name in short)
    return {one.name: long[one.name] for one in by_date(own.document for own in long.values())}


def _tie(
    suspect: str, verdict: Verdict, order: Mapping[str, int], works: Mapping[str, Sequence[str]]
) -> Tie:
    first, second = sorted((suspect, verdict.document), key=order.__getitem__)
    one_work = verdict.related and first in works.get(second, ())
    return Tie(
        (first, second),
        suspect,
        verdict.related,
        verdict.reason,
        verdict.p_value,
        strong_matches=verdict.strong_matches,
        expected_by_chance=verdict.expected_by_chance,
        kind="copy" if verdict.copies else "editions" if one_work else None,
    )


def _stored(found: Findings, results: Scratch) -> Callable[[], Findings]:
    """Findings hold both documents and most of their analyses: a few would be the whole shelf."""
    # These may hold the user's own functions and objects.
    settings = found.settings
    return results.put(found, stays=lambda part: isinstance(part, Signal) or part is settings)


def _held_to(ties: Sequence[Tie], fdr: float) -> list[Tie]:
    """Apply Benjamini and Hochberg's procedure. It never relates what a pair's report does not."""
    tested = [tie for tie in ties if tie.p_value is not None]
    rates = false_discovery_control([tie.p_value for tie in tested]).tolist() if tested else []
    held = [tie for tie in ties if tie.p_value is None]
    for tie, rate in zip(tested, rates, strict=True):
        if tie.related and rate > fdr:
            doubt = f"That would do alone, but among {len(tested):,} pairs it may be chance."
            tie = replace(tie, related=False, kind=None, reason=f"{tie.reason} {doubt}")
        held.append(replace(tie, q_value=rate))
    return held


def _shown(found: Findings) -> list[Pair]:
    """Return the best matches of a pair that stand out."""
    least = min((found.chance and found.chance.threshold) or _SURE, _SURE)
    return [match for match in found.matches if match.rank == 1 and match.score >= least]


def _followed(matches: Sequence[Pair], tie: Tie) -> list[Pair]:
    """Return those that are sure enough to follow."""
    return [match for match in matches if tie.related or match.score >= _LIKELY]


def _place_of(passage: SharedPassage, order: Mapping[str, int]) -> tuple[int, int, int]:
    first = passage.witnesses[0]
    return -passage.works, order[first.document], first.sentences[0].start
