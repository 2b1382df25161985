"""What `quasiphrase match` does between reading its options and printing."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from quasiphrase import graphs
from quasiphrase.data.progress import progress
from quasiphrase.errors import ConfigError, InputError, LimitError
from quasiphrase.graphs.limits import MAX_EXACT_NODES, MAX_NODES, size_problem
from quasiphrase.graphs.metric import GraphMatch, Metric
from quasiphrase.graphs.penman_io import Entry, read_graph_texts, read_graphs, variable_names
from quasiphrase.graphs.totals import Total, total

EntryPair = tuple[Entry, Entry]

# Pairs between two reports of progress.
_STEP, _SLOW_STEP = 2048, 64
_FIGURES = ("precision", "recall", "f1")


@dataclass(frozen=True, kw_only=True)
class MatchOptions:
    """How to score. Options that cannot work together are refused."""

    metric: str
    root_concept: bool
    exact: bool
    reference: bool
    reify: bool
    dereify: bool
    breakdown: bool
    workers: int | None
    model: str | None

    def __post_init__(self) -> None:
        for flag, given, metrics in (
            ("--root-concept", self.root_concept, ("smatch", "s2match")),
            ("--exact", self.exact, ("smatch", "s2match")),
            ("--engine reference", self.reference, ("smatch",)),
            ("--breakdown", self.breakdown, ("smatch",)),
        ):
            if given and self.metric not in metrics:
                raise ConfigError(f"{flag} needs --metric {' or '.join(metrics)}.")
        if self.reify and self.dereify:
            raise ConfigError("Choose --reify or --dereify, not both.")
        if self.reference and (self.exact or self.reify or self.dereify or self.breakdown):
            raise ConfigError(
                "--engine reference scores the files as the smatch package does, so it takes no "
                "--exact, --reify, --dereify or --breakdown."
            )


def read_pairs(first: Path, second: Path, options: MatchOptions) -> list[EntryPair]:
    """Return the two files' graphs side by side, reified or dereified if asked."""
    ones, twos = _read(first, options), _read(second, options)
    if len(ones) != len(twos):
        raise InputError(
            f"the files must have equally many graphs, but {first} has {len(ones)} "
            f"and {second} has {len(twos)}"
        )
    return list(zip(ones, twos, strict=True))


def _read(path: Path, options: MatchOptions) -> list[Entry]:
    entries = read_graphs(path)
    if options.reify or options.dereify:
        change = graphs.reify if options.reify else graphs.dereify
        entries = [replace(entry, graph=change(entry.graph)) for entry in entries]
    most = MAX_EXACT_NODES if options.exact or options.reference else MAX_NODES
    for entry in entries:
        graph = entry.graph
        problem = size_problem(len(graph.concepts), len(graph.edges) + len(graph.attributes))
        if problem is None and len(graph.concepts) > most:
            problem = (
                f"the graph is past the limit of {most} nodes for --exact and --engine reference"
            )
        if problem:
            raise LimitError(problem, path, entry.line)
    return entries


def score_pairs(
    pairs: Sequence[EntryPair], first: Path, second: Path, options: MatchOptions
) -> list[GraphMatch]:
    """Score the pairs, showing progress."""
    if options.reference:
        return _score_by_reference(first, second, options.root_concept)
    metric, step = _metric(options), _SLOW_STEP if options.exact else _STEP
    matches = []
    with progress("Matching", len(pairs)) as advance:
        for start in range(0, len(pairs), step):
            block = [(one.graph, two.graph) for one, two in pairs[start : start + step]]
            matches += metric.match_all(block, workers=options.workers)
            advance(len(block))
    return matches


def _score_by_reference(first: Path, second: Path, root_concept: bool) -> list[GraphMatch]:
    from quasiphrase.graphs.reference import reference_match

    texts = list(zip(read_graph_texts(first), read_graph_texts(second), strict=True))
    matches = []
    with progress("Matching", len(texts)) as advance:
        for one, two in texts:
            matches.append(reference_match(one, two, root_concept=root_concept))
            advance(1)
    return matches


def _metric(options: MatchOptions) -> Metric:
    effort: Literal["exact", "full"] = "exact" if options.exact else "full"
    if options.metric == "smatch":
        return graphs.Smatch(root_concept=options.root_concept, effort=effort)
    if options.metric in ("wl", "subgraph"):
        return graphs.WL() if options.metric == "wl" else graphs.SharedSubgraph()

    from quasiphrase.parsers.concept_similarity import load_concept_similarity

    similarity = load_concept_similarity(options.model)
    if options.metric == "s2match":
        return graphs.S2match(similarity, root_concept=options.root_concept, effort=effort)
    if options.metric == "wwlk":
        return graphs.WWLK(similarity)
    return graphs.Learned(similarity, similarity.bundle.metric)


def totals(
    pairs: Sequence[EntryPair],
    matches: list[GraphMatch],
    options: MatchOptions,
    resamples: int,
    seed: int,
) -> dict[str, Total]:
    """Return the metric's total, followed by each aspect's if a breakdown was asked for."""
    rows = {options.metric: matches}
    if options.breakdown:
        both = [(one.graph, two.graph) for one, two in pairs]
        rows |= graphs.breakdown(both, root_concept=options.root_concept, workers=options.workers)
    return {name: total(row, resamples=resamples, seed=seed) for name, row in rows.items()}


def total_lines(totals: Mapping[str, Total], *, as_json: bool) -> list[str]:
    """Lay out one total as three lines, or several as a table."""
    records = {name: _total_record(each) for name, each in totals.items()}
    if as_json:
        return [json.dumps({"name": name, **record}) for name, record in records.items()]
    first = next(iter(records.values()))
    if len(records) == 1:
        groups = {name: [v for k, v in first.items() if k.startswith(name)] for name in _FIGURES}
        return [_row(name, values) for name, values in groups.items()]
    rows = [_row(name, list(record.values())) for name, record in records.items()]
    return ["\t".join(["aspect", *first]), *rows]


def _total_record(figures: Total) -> dict[str, float | None]:
    record = {name: getattr(figures, name) for name in _FIGURES}
    for name, (low, high) in zip(_FIGURES, figures.intervals or (), strict=False):
        record |= {f"{name}_low": low, f"{name}_high": high}
    return {key: None if math.isnan(value) else round(value, 6) for key, value in record.items()}


def _row(name: str, values: Sequence[float | None]) -> str:
    return "\t".join([name, *("n/a" if value is None else f"{value:.6f}" for value in values)])


def pair_record(pair: EntryPair, match: GraphMatch) -> str:
    """Return one pair's result as JSON, with the aligned nodes under their variables' names."""
    first, second = (variable_names(entry.graph) for entry in pair)
    record: dict[str, object] = {
        "ids": [entry.metadata.get("id") for entry in pair],
        **{name: round(getattr(match, name), 6) for name in ("score", "precision", "recall")},
        "alignment": [[first[one], second[two]] for one, two in match.node_pairs],
    }
    if match.weights:
        record["weights"] = [round(weight, 6) for weight in match.weights]
    return json.dumps(record, ensure_ascii=False)
