"""Whether the suspect text shares more with each source than chance would give."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammainc

from quasiphrase.data.document import Document, Sentence
from quasiphrase.hybrid.core.findings import Quotation, Verdict
from quasiphrase.hybrid.judge import passages
from quasiphrase.hybrid.judge.chance import Null
from quasiphrase.hybrid.judge.ranking import Candidate, Ranking

# Evidence is minus the log of a chance probability. The stock phrases of a shared topic raise a
# count, but seldom make a run, so a count must show far more.
_RUN_ENOUGH, _COUNT_ENOUGH = 3.5, 14.0
_COUNT_NOTABLE = 5.0  # From here on, it also counts if the matches lie close together.
_NEAR_SHARE, _MOST_PLACED = 0.01, 300
_FEWEST_SUSPECT_SENTENCES, _FEWEST_SOURCE_SENTENCES = 5, 3
_FEWEST_SCATTERED = 3
_MISJUDGED = 2.0  # A count must convince even if chance gives this many times our estimate.

Quotations = Mapping[tuple[int, int], Quotation]


@dataclass(frozen=True)
class Case:
    """What speaks for a tie with one source."""

    strong: int = 0
    quoted: int = 0
    run_length: int = 0
    run_evidence: float = 0.0
    count_evidence: float = 0.0
    best_logit: float = -np.inf
    crowding_evidence: float = 0.0

    @property
    def convinces(self) -> bool:
        """Whether either kind of evidence is enough."""
        scattered = self.count_evidence + self.crowding_evidence
        return self.run_evidence >= _RUN_ENOUGH or scattered >= _COUNT_ENOUGH

    @property
    def crowded(self) -> bool:
        """Whether the count convinces only because the matches lie close together."""
        return self.convinces and self.count_evidence < _COUNT_ENOUGH


def judge(
    ranking: Ranking,
    null: Null | None,
    quotations: Quotations,
    editions: Mapping[str, tuple[str, ...]],
) -> tuple[Verdict, ...]:
    """Return a verdict on each source document, the most drawn on first."""
    cases = build_cases(ranking, null, quotations) if null else {}
    sentences: defaultdict[str, list[Sentence]] = defaultdict(list)
    for sentence in ranking.source.sentences:
        sentences[sentence.document].append(sentence)
    by_chance = float(null.expected(null.strong)) if null else 0.0
    suspect_suffices = len(ranking.suspect.sentences) >= _FEWEST_SUSPECT_SENTENCES
    verdicts = []
    for document in ranking.source.corpus.documents:
        own, case = sentences[document.name], cases.get(document.name, Case())
        expected = by_chance * len(own) / len(ranking.source.sentences)
        related: bool | None = case.convinces
        reason = _reason(case, expected)
        if not suspect_suffices:
            related, reason = None, "The suspect text is too short to say."
        elif not null or _is_short(document, own):
            related, reason = None, "The source is too short to say."
        same_work = editions.get(document.name, ())
        verdicts.append(Verdict(document.name, related, reason, case.strong, expected, same_work))
    return _in_order(verdicts, cases)


def build_cases(ranking: Ranking, null: Null, quotations: Quotations) -> dict[str, Case]:
    """Weigh the evidence for each source document that has any."""
    counted: defaultdict[str, list[Candidate]] = defaultdict(list)
    quoted: defaultdict[str, set[int]] = defaultdict(set)
    for candidate in passages.notable(ranking):
        # A repeated sentence counts once for each document that has it.
        places = (*reversed(candidate.places), candidate.source)
        for name, place in {ranking.source.sentences[p].document: p for p in places}.items():
            if (candidate.suspect, candidate.source) not in quotations:
                counted[name].append(candidate._replace(source=place))
            elif candidate.logit >= null.strong:
                quoted[name].add(candidate.suspect)
    return {
        name: _case(ranking, null, counted[name], len(quoted[name])) for name in {*counted, *quoted}
    }


def _case(ranking: Ranking, null: Null, candidates: Sequence[Candidate], quoted: int) -> Case:
    runs = (passages.one_to_one(run) for run in passages.chain(ranking, candidates))
    weighed = [(passages.evidence(ranking, run), len(run)) for run in runs if len(run) > 1]
    run_evidence, run_length = max(weighed, default=(0.0, 0))
    pairs = sorted(passages.one_to_one(candidates), key=lambda candidate: -candidate.logit)
    logits = np.array([candidate.logit for candidate in pairs])
    # The Poisson probability of k matches or more, at the strength of the k-th.
    counts = np.arange(1, len(logits) + 1)
    by_chance = _MISJUDGED * null.expected(logits)
    surprises = _surprise(gammainc(counts, by_chance))[_FEWEST_SCATTERED - 1 :]
    count_evidence, crowding = float(surprises.max(initial=0)), 0.0
    if count_evidence >= _COUNT_NOTABLE:
        likely = counts[counts > by_chance].max()
        crowding = _crowding(ranking, pairs[: min(likely, _MOST_PLACED)])
    strong = len({candidate.suspect for candidate in candidates if candidate.logit >= null.strong})
    best = float(logits.max(initial=-np.inf))
    return Case(strong, quoted, run_length, run_evidence, count_evidence, best, crowding)


def _crowding(ranking: Ranking, pairs: Sequence[Candidate]) -> float:
    """Return the evidence that some pairs lie nearer together, in both texts, than by luck."""
    near, chance = np.ones((len(pairs), len(pairs)), dtype=bool), 1.0
    for side, places, gap in (
        (ranking.suspect, [pair.suspect for pair in pairs], passages.SUSPECT_GAP),
        (ranking.source, [pair.source for pair in pairs], passages.SOURCE_GAP),
    ):
        documents = {side.sentences[place].document for place in places}
        length = sum(sentence.document in documents for sentence in side.sentences)
        reach = max(gap, _NEAR_SHARE * length)
        addresses = np.array([side.addresses[place] for place in places])
        near &= np.abs(addresses[:, None] - addresses) <= reach
        chance *= min(1.0, 2 * reach / length)
    neighbours = int(near.sum(axis=1).max()) - 1
    anywhere = len(pairs) * gammainc(neighbours, (len(pairs) - 1) * chance) if neighbours else 1.0
    return max(0.0, float(_surprise(anywhere)))


def _surprise(chances: ArrayLike) -> NDArray[np.float64]:
    return -np.log(np.maximum(chances, 1e-300))


def _reason(case: Case, expected: float) -> str:
    by_chance = "fewer than one" if expected < 0.95 else f"about {expected:,.0f}"
    matches = f"{case.strong or 'No'} strong {'match' if case.strong == 1 else 'matches'}"
    parts = [f"{matches}, where chance would give {by_chance}."]
    if case.run_evidence >= _RUN_ENOUGH:
        parts.append(f"A run of {case.run_length:,} matching sentences is beyond chance.")
    elif case.crowded:
        parts.append("These and weaker ones lie closer together than chance would put them.")
    elif case.strong and not case.convinces:
        parts.append("That is not enough to show a tie.")
    if case.quoted:
        parts.append(f"Not counted, as a shared quotation or commonplace: {case.quoted:,}.")
    return " ".join(parts)


def _is_short(document: Document, sentences: Sequence[Sentence]) -> bool:
    # A large index hands over only its shortlisted sentences, and none of a remote document.
    length = sentences[-1].position + 1 if sentences else document.text.count(".")
    return length < _FEWEST_SOURCE_SENTENCES


def _in_order(verdicts: Iterable[Verdict], cases: Mapping[str, Case]) -> tuple[Verdict, ...]:
    """Sort by strength, with the editions of a work just after the best of them."""

    def strength(verdict: Verdict) -> tuple[bool, int, float]:
        best = cases.get(verdict.document, Case()).best_logit
        return bool(verdict.related), verdict.strong_matches, best

    ranked = sorted(verdicts, key=strength, reverse=True)
    places: dict[str, int] = {}
    for place, verdict in enumerate(ranked):
        for name in (verdict.document, *verdict.editions):
            places.setdefault(name, places.get(verdict.document, place))
    return tuple(sorted(ranked, key=lambda verdict: places[verdict.document]))
