"""What each signal adds: the ranker refitted for every variant, and the differences tested."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from quasiphrase.data.datasets.types import RetrievalSet
from quasiphrase.errors import ConfigError, InputError
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.signals.conceptnet import CONCEPTNET
from quasiphrase.hybrid.study.ablation_tasks import on_pairs, on_retrieval
from quasiphrase.hybrid.study.bench import Bench
from quasiphrase.hybrid.study.contrasts import OVERALL, Contrast, Slice, contrast_all
from quasiphrase.hybrid.study.evaluation import TASKS, allowed_tasks
from quasiphrase.hybrid.study.metrics.bootstrap import RESAMPLES
from quasiphrase.hybrid.study.metrics.pairs import UndefinedMetricError
from quasiphrase.hybrid.study.outcomes import Metrics, Outcome
from quasiphrase.hybrid.study.statistics import describe
from quasiphrase.hybrid.study.variants import ALL, GRAPH_GROUPS, OWN_FAMILY, Variant, plan_variants

MOST_PAIRS_UNASKED = 100_000
"""Past this many pairs of query and source, a signal alone is run only if it is named."""


@dataclass(frozen=True)
class Ablation:
    """Everything that `ablate` reports."""

    provenance: Mapping[str, str]
    models: Mapping[str, str]
    statistics: Metrics
    variants: Sequence[Variant]
    groups: Mapping[str, Collection[str]]
    outcomes: Sequence[Outcome] = field(repr=False)
    slices: Sequence[Slice] = field(repr=False)
    """The first is the whole."""
    contrasts: Mapping[tuple[str, str], Contrast] = field(repr=False)
    """By the names of variant and slice."""
    notes: Sequence[str] = ()
    retrieval: RetrievalSet | None = field(default=None, repr=False)
    sentences: Sequence[Text] = field(default=(), repr=False)

    @property
    def metric(self) -> str:
        """The measure whose differences are tested."""
        return self.slices[0].measure

    @property
    def graph_variants(self) -> list[str]:
        """The variants that show where graphs help."""
        wanted = [f"without:{group}" for group in GRAPH_GROUPS]
        return [variant.name for variant in self.variants if variant.name in wanted]

    def metrics(self) -> dict[str, Metrics]:
        """Return each variant's figures, with ``difference``, ``low``, ``high`` and ``p``."""
        merged = {name: dict(own) for name, own in self.outcomes[0].metrics.items()}
        measures = {part.name: part.measure for part in self.slices}
        for (variant, part), contrast in self.contrasts.items():
            suffix = "" if part == OVERALL else f"/{part}"
            figures = contrast._asdict()
            merged[variant][measures[part] + suffix] = figures.pop("value")
            merged[variant] |= {name + suffix: value for name, value in figures.items()}
        return merged


def ablate(
    bench: Bench,
    task: str | None = None,
    groups: Mapping[str, Collection[str]] | None = None,
    chosen: Sequence[str] = (),
    metric: str | None = None,
) -> Ablation:
    """Compare the variants on *task*: by default retrieval, or else the first that is possible."""
    if task and task not in TASKS:
        raise ConfigError(f"Unknown task {task!r}. Choose from: {', '.join(TASKS)}.")
    allowed = allowed_tasks(bench)
    task = task or ("retrieval" if "retrieval" in allowed else allowed[0])
    bench = bench.for_task(task)
    scorer = bench.scorer()
    families = _families(bench, scorer, task)
    groups = {**_graph_groups(scorer, families), **(groups or {})}
    variants = plan_variants(families, groups, chosen)
    if task == "retrieval" and not chosen:
        variants = _affordable(bench, variants)
    try:
        if task == "retrieval":
            outcome, slices = on_retrieval(bench, scorer, variants, metric)
        else:
            outcome, slices = on_pairs(bench, scorer, variants, task, metric)
    except UndefinedMetricError as error:
        raise InputError(f"No ablation on {task}: {error}", bench.dataset.name) from None
    settings = {"task": task, "resamples": str(RESAMPLES), "correction": "Holm"}
    return Ablation(
        bench.provenance() | settings,
        {"signals": bench.describe(scorer)},
        describe(bench),
        variants,
        groups,
        [outcome],
        slices,
        contrast_all(bench, slices, ALL),
        bench.notes,
        bench.dataset.retrieval.get(bench.split),
        bench.columns(bench.split),
    )


def _affordable(bench: Bench, variants: list[Variant]) -> list[Variant]:
    found = bench.dataset.retrieval[bench.split]
    if (size := len(found.judged) * len(found.corpus)) <= MOST_PAIRS_UNASKED:
        return variants
    bench.note(
        f"A signal alone must score all {size:,} pairs of query and source, which is slow for any "
        "but the cosine. Name those that you want, as in --variants only:lexical,only:smatch."
    )
    return [
        v for v in variants if len(v.signals) > 1 or v.family == "group" or v.signals == ("cosine",)
    ]


def _families(bench: Bench, scorer: Scorer, task: str) -> dict[str, str]:
    """Return the family of each signal that this task has."""
    own = [name for pair in bench.pairs(bench.split)[:1] for name in pair.columns]
    if own and task == "retrieval":
        raise ConfigError("A score column covers only its table's rows, so it cannot rank a text.")
    if taken := [name for name in own if name in scorer.names]:
        raise ConfigError(f"The column {taken[0]!r} has the name of a signal. Rename it.")
    families = {
        signal.name: signal.family
        for signal in scorer.signals
        if (not signal.search_only or task == "retrieval")
        and (signal is not CONCEPTNET or scorer.lexicon.has_conceptnet)
    }
    return {**families, **dict.fromkeys(own, OWN_FAMILY)}


def _graph_groups(scorer: Scorer, families: Mapping[str, str]) -> dict[str, Collection[str]]:
    """Signals stand in for each other, so it takes whole groups to show what graphs add."""
    amr = [s.name for s in scorer.signals if s.reads_amr and s.name in families]
    structure = [name for name, family in families.items() if family in ("symbolic", "mixed")]
    return dict(zip(GRAPH_GROUPS, (amr, structure), strict=True))
