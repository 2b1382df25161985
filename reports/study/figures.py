"""The figures of a study."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, product
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from quasiphrase.hybrid.study.ablation import Ablation
from quasiphrase.hybrid.study.metrics.ranking import CUTOFFS
from quasiphrase.hybrid.study.outcomes import Evaluation, Heatmaps, Outcome
from quasiphrase.reports.study.signature import Signature

FORMATS = ("svg", "pdf", "png")
# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_FAMILIES = ("symbolic", "distributional", "surface", "mixed")
_HEATMAPS_ACROSS = 3
_LABEL_WIDTH = 32


@dataclass(frozen=True)
class Picture:
    """A figure in each of `FORMATS`."""

    name: str
    caption: str
    files: dict[str, bytes]


def draw(result: Evaluation | Ablation, signature: Signature) -> list[Picture]:
    """Return every figure that the result allows."""
    style = {
        "text.parse_math": False,  # Users' text stays text.
        "text.usetex": False,
        "text.hinting": "none",  # So that text is as wide in every format.
        "figure.constrained_layout.w_pad": 0.1,
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "svg.hashsalt": signature.id,
        "pdf.fonttype": 42,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figures = _of_ablation(result) if isinstance(result, Ablation) else _of_evaluation(result)
        return [Picture(name, text, _files(figure, signature)) for name, text, figure in figures]


def _of_evaluation(evaluation: Evaluation) -> Iterator[tuple[str, str, Figure]]:
    for outcome in evaluation.outcomes:
        if outcome.rankings:
            caption = "The share of queries with an answer in the top k."
            yield "hits", caption, _hits(outcome)
        if outcome.curves:
            yield f"roc-{outcome.task}", f"ROC curves. {outcome.method}", _roc(outcome)
    if evaluation.heatmaps and evaluation.heatmaps.scores:
        caption = (
            "Scores of some gold pairs' suspect sentences (rows) against their sources (columns). "
            "The gold pairs lie on the diagonal."
        )
        yield "heatmaps", caption, _heatmaps(evaluation.heatmaps)


def _of_ablation(ablation: Ablation) -> Iterator[tuple[str, str, Figure]]:
    caption = (
        f"Each variant's {ablation.metric} less that of all signals, with its 95% interval. "
        "A filled mark is significant after correction."
    )
    yield "ablation", caption, _intervals(ablation)
    if ablation.graph_variants and len(ablation.slices) > 1:
        caption = "Where graphs help: the change when they are left out. Below zero, they helped."
        yield "ablation-slices", caption, _slices(ablation)


def _hits(outcome: Outcome) -> Figure:
    figure = _figure(9, 3.2 + 0.1 * len(outcome.metrics))
    groups = {"all": "", **{grade: f"/grade={grade}" for grade in outcome.grade_sizes}}
    width = 0.8 / len(outcome.metrics)
    looks = list(zip(outcome.metrics.items(), cycle(product(("", "///", "..."), _COLOURS))))
    for k, axes in zip(CUTOFFS, figure.subplots(1, len(CUTOFFS), sharey=True), strict=True):
        for place, ((system, own), (hatch, colour)) in enumerate(looks):
            heights = [own[f"hit@{k}{suffix}"] for suffix in groups.values()]
            places = np.arange(len(groups)) - 0.4 + (place + 0.5) * width
            axes.bar(places, heights, width, color=colour, hatch=hatch, label=_label(system))
        axes.set_xticks(range(len(groups)), list(groups))
        axes.set(title=f"hit@{k}", ylim=(0, 1), xlabel="gold grade")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure


def _roc(outcome: Outcome) -> Figure:
    figure = _figure(7.5, max(4.2, 0.2 * len(outcome.curves)))
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.8", linewidth=1)
    looks = cycle(product(("-", "--", ":"), _COLOURS))
    for (system, curve), (line, colour) in zip(outcome.curves.items(), looks, strict=False):
        area = np.trapezoid(curve[1], curve[0])
        axes.plot(*curve, line, color=colour, label=f"{_label(system)} (AUC {area:.3f})")
    axes.set(xlabel="false positive rate", ylabel="true positive rate")
    figure.legend(loc="outside right center")
    return figure


def _heatmaps(heatmaps: Heatmaps) -> Figure:
    across = min(len(heatmaps.scores), _HEATMAPS_ACROSS)
    down = -(-len(heatmaps.scores) // across)
    figure = _figure(2.4 + 3.1 * across, 0.3 + 3 * down)
    numbers = range(1, len(heatmaps.suspects) + 1)
    rows = [f"{_label(text)}  {n}" for n, text in zip(numbers, heatmaps.suspects, strict=True)]
    for place, (system, scores) in enumerate(heatmaps.scores.items()):
        axes = figure.add_subplot(down, across, place + 1)
        figure.colorbar(axes.imshow(scores, cmap="Blues", aspect="auto"), ax=axes, shrink=0.7)
        axes.set_xticks(range(len(rows)), numbers, fontsize=6)
        axes.set_yticks(range(len(rows)), numbers if place % across else rows, fontsize=7)
        axes.set_title(_label(system))
    return figure


def _intervals(ablation: Ablation) -> Figure:
    alone = [variant for variant in ablation.variants if variant.name.startswith("only:")]
    others = [variant for variant in ablation.variants[1:] if variant not in alone]
    figure = _figure(10, 1.2 + 0.2 * max(len(alone), len(others)))
    overall = ablation.slices[0].name
    for axes, variants in zip(figure.subplots(1, 2), (others, alone), strict=True):
        variants = [v for v in variants if (v.name, overall) in ablation.contrasts]
        variants.sort(key=lambda variant: -ablation.contrasts[variant.name, overall].difference)
        for row, variant in enumerate(variants):
            known = variant.family in _FAMILIES
            colour = _COLOURS[_FAMILIES.index(variant.family)] if known else "0.3"
            _interval(axes, row, ablation.contrasts[variant.name, overall], colour)
        _around_zero(axes, [_label(variant.name) for variant in variants], ablation.metric)
    marks = [axes.plot([], [], "o", color=colour)[0] for colour in (*_COLOURS[:4], "0.3")]
    figure.legend(marks, [*_FAMILIES, "other"], loc="outside upper center", ncols=5)
    return figure


def _slices(ablation: Ablation) -> Figure:
    names, slices = ablation.graph_variants, ablation.slices[::-1]
    figure = _figure(2.5 + 3.2 * len(names), 1.3 + 0.27 * len(slices))
    panels = figure.subplots(1, len(names), sharey=True, sharex=True, squeeze=False)[0]
    for axes, name in zip(panels, names, strict=True):
        for row, part in enumerate(slices):
            if contrast := ablation.contrasts.get((name, part.name)):
                _interval(axes, row, contrast, _COLOURS[0])
        labels = [f"{part.label} ({part.measure}, n={part.size:,})" for part in slices]
        _around_zero(axes, labels, "the measure")
        axes.set_title(name)
    return figure


def _interval(axes: Any, row: int, contrast: Any, colour: str) -> None:
    axes.hlines(row, contrast.low, contrast.high, color=colour)
    filling = colour if contrast.significant else "white"
    axes.plot(contrast.difference, row, "o", color=colour, markerfacecolor=filling, markersize=5)


def _around_zero(axes: Any, labels: list[str], measure: str) -> None:
    axes.axvline(0, color="0.7", linewidth=1, zorder=0)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel=f"change in {measure}", ylim=(-0.7, len(labels) - 0.3))


def _figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), dpi=150, layout="constrained")


def _label(text: str) -> str:
    text = " ".join(text.split())
    if len(text) <= _LABEL_WIDTH:
        return text
    if " " in text[:_LABEL_WIDTH]:
        return textwrap.shorten(text, _LABEL_WIDTH, placeholder="…")
    return f"{text[:18]}…{text[-13:]}"


def _files(figure: Figure, signature: Signature) -> dict[str, bytes]:
    figure.supxlabel(signature.short, x=0.995, ha="right", fontsize=6, color="0.45")
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # Laying out is the slow part, and once serves every format.
    stamps = {
        "svg": {"Description": str(signature), "Date": None},
        "pdf": {"Subject": str(signature), "CreationDate": None},
        "png": {"Description": str(signature)},
    }
    files = {}
    for kind in FORMATS:
        buffer = io.BytesIO()
        figure.savefig(buffer, format=kind, metadata=stamps[kind])
        files[kind] = buffer.getvalue()
    return files
