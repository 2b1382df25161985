"""The tables of `ablate`, and its answer in words."""

from collections.abc import Sequence

from quasiphrase.hybrid.study.ablation import Ablation
from quasiphrase.hybrid.study.contrasts import OVERALL, Contrast, Slice
from quasiphrase.hybrid.study.variants import ALL
from quasiphrase.reports.study.table import Cell, Chance, Change, Table, shown

_BESIDE = ("pearson", "spearman", "auc", "f1", "hit@1", "hit@10", "mrr")
_MARK = "* marks p < 0.05 after Holm's correction over this table."


def ablation_tables(ablation: Ablation) -> list[Table]:
    """Return the overall table, and one each by grade and by word overlap where there are any."""
    tables = [_overall(ablation)]
    for kind, title in (("grade", "By gold grade"), ("overlap", "By word overlap")):
        if slices := [part for part in ablation.slices if part.kind == kind]:
            tables.append(_sliced(ablation, f"ablation-by-{kind}", title, slices))
    return tables


def graph_summary(ablation: Ablation) -> list[str]:
    """Say, for each group of graph signals, where leaving it out changes the result."""
    lines = []
    for variant in ablation.graph_variants:
        group = variant.partition(":")[2]
        found = [(part, ablation.contrasts.get((variant, part.name))) for part in ablation.slices]
        if not (whole := found[0][1]):
            continue
        line = (
            f"Without {group} ({', '.join(ablation.groups[group])}), {ablation.metric} changes by "
            f"{_interval(whole)}, which is {'' if whole.significant else 'not '}significant."
        )
        marked = [(part, own) for part, own in found[1:] if own and own.significant]
        for verb, sign in (("help", -1), ("hurt", 1)):
            if places := [
                f"{p.label}: {_interval(c)}" for p, c in marked if sign * c.difference > 0
            ]:
                line += f" They {verb} at {'; '.join(places)}."
        lines.append(line if marked else f"{line} No slice shows a significant change.")
    return lines


def _overall(ablation: Ablation) -> Table:
    (outcome,) = ablation.outcomes
    beside = [name for name in _BESIDE if name in outcome.metrics[ALL] and name != ablation.metric]
    names, rows = [*beside, ablation.metric], []
    for variant in ablation.variants:
        tested: list[Cell] = [None] * 4
        if found := ablation.contrasts.get((variant.name, OVERALL)):
            change = Change(found.difference, found.significant)
            tested = [change, Change(found.low), Change(found.high), Chance(found.p)]
        figures = [outcome.metrics[variant.name][name] for name in names]
        rows.append([variant.name, variant.family, *figures, *tested])
    caption = (
        f"{outcome.method} The change is in {ablation.metric}, from all signals, with the ends of "
        f"its paired 95% bootstrap interval. {_MARK}"
    )
    header = ("variant", "family", *names, "change", "low", "high", "p")
    return Table("ablation", "Ablation", caption, header, rows)


def _sliced(ablation: Ablation, name: str, title: str, slices: Sequence[Slice]) -> Table:
    rows = [
        [v.name, *(_cell(v.name, ablation.contrasts.get((v.name, part.name))) for part in slices)]
        for v in ablation.variants
    ]
    measure = slices[0].measure
    if measure == "concordance":
        measure += " (the share of differently graded pairs with which a pair is rightly ordered)"
    sizes = ", ".join(f"{part.size:,}" for part in slices)
    caption = f"The first row is {measure}, and the others are changes from it. Sizes: {sizes}. "
    return Table(name, title, caption + _MARK, ("variant", *(part.band for part in slices)), rows)


def _cell(variant: str, contrast: Contrast | None) -> Cell:
    if contrast is None:
        return None
    return contrast.value if variant == ALL else Change(contrast.difference, contrast.significant)


def _interval(contrast: Contrast) -> str:
    ends = (shown(Change(x)) for x in (contrast.difference, contrast.low, contrast.high))
    return "{} [{}, {}]".format(*ends)
