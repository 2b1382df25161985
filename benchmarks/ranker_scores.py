"""Test a bundle's ranker, and rankers refitted without some of its signals or data.

python benchmarks/ranker_scores.py DATA [--sets stsb-en,themes-fr] [--split dev] [--variants]

A name that is both a pair set and a search means the search if it ends in a slash.
"""

import argparse
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from quasiphrase import Matcher
from quasiphrase.data.analysis import unit_rows
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.search.errands import finalists
from quasiphrase.hybrid.study.metrics.bootstrap import Bootstrap, paired_difference
from quasiphrase.hybrid.study.metrics.ranking import Ranking, per_query
from quasiphrase.hybrid.training.material import Material
from quasiphrase.hybrid.training.ranker import RankerRecipe
from quasiphrase.hybrid.training.standard import (
    OTHER_SETS,
    PAIR_SETS,
    VERSE_SETS,
    StandardData,
    languages_of,
)

RANKER = "ranker"
TOP = 10
LOOSE = ("themes", "proverbs")
BASELINES = {"cosine": lambda one: one.vector, "idea": lambda one: unit_rows(one.ideas[:1])[0]}


def variants(recipe: RankerRecipe, refitted: bool) -> dict[str, Scorer]:
    """Return a scorer for each column. Only the ConceptNet one reads that signal."""
    scorer = recipe.scorer
    plain = [signal for signal in scorer.signals if signal.name != "conceptnet"]
    found = {RANKER: scorer.using(plain)}
    if refitted:
        found["with ConceptNet"], sets = scorer, recipe.training_sets()
        for name, kept in (
            ("without idea", [s for s in plain if not s.name.startswith("idea")]),
            ("without AMR", [s for s in plain if not s.reads_amr]),
            ("without symbolic", [s for s in plain if s.family in ("distributional", "surface")]),
        ):
            found[name] = scorer.using(kept, recipe.fit(sets, [s.name for s in kept]))
    return found


def cells(draws: Mapping[str, np.ndarray]) -> list[str]:
    """Return the figures, the ranker's gain over cosine, and each variant's over the ranker."""
    found = [f"{draws[name][0]:.3f}" for name in (*BASELINES, RANKER)]
    for name in [name for name in draws if name not in BASELINES]:
        change = paired_difference(draws[name], draws["cosine" if name == RANKER else RANKER])
        found.append(f"{change.value:+.3f} ({change.low:+.3f}, {change.high:+.3f})")
    return found


def pair_row(
    recipe: RankerRecipe, scorers: Mapping[str, Scorer], name: str, split: str
) -> list[str]:
    """Measure one pair set."""
    found = recipe.pairs(name, split)
    bootstrap, labelled = Bootstrap(len(found.targets)), len(set(found.targets)) == 2
    scores = {key: found.table.column(key) for key in BASELINES}
    scores |= {key: s.ranker.logits(found.table.select(s.names)) for key, s in scorers.items()}
    measure = bootstrap.auc if labelled else bootstrap.spearman
    draws = {key: measure(found.targets, values) for key, values in scores.items()}
    return [name, "AUC" if labelled else "Spearman", *cells(draws)]


def search_row(
    recipe: RankerRecipe, scorers: Mapping[str, Scorer], name: str, split: str
) -> list[str]:
    """Measure one retrieval set. Every variant orders the finalists of the whole ranker."""
    gold, (asking, answering) = recipe.data.retrieval(name, split), languages_of(name)
    sides = (
        recipe.text(gold.queries.texts, asking, "query"),
        recipe.text(gold.corpus.texts, answering, "document"),
    )
    texts, queries = Material(recipe.analyser, *sides, whole=True), range(len(gold.queries))
    shortlist = texts.shortlist(recipe.scorer)
    pairs = np.vstack([own for own, _ in finalists(shortlist, scorers[RANKER], TOP)])
    lists = [pairs[pairs[:, 0] == query, 1] for query in queries]
    table = recipe.measure(texts, pairs)
    rankings = {}
    for key, vector in BASELINES.items():
        ours, theirs = (np.float32([vector(one) for one in side.analyses]) for side in sides)
        rankings[key] = [Ranking.best(np.arange(len(row)), row, TOP) for row in ours @ theirs.T]
    for key, scorer in scorers.items():
        logits = scorer.ranker.logits(table.select(scorer.names))
        parts = np.split(logits, np.cumsum([len(own) for own in lists[:-1]]))
        rankings[key] = [Ranking.best(*own, TOP) for own in zip(lists, parts, strict=True)]
    metric, bootstrap = "hit@10" if name.startswith(LOOSE) else "hit@1", Bootstrap(len(queries))
    draws = {k: bootstrap.mean(per_query(r, gold.answers)[metric]) for k, r in rankings.items()}
    listed = texts.listed(recipe.scorer, queries).tolist()
    answered = {query for query, source in listed if source in gold.answers[query]}
    return [name, metric, *cells(draws), f"{len(answered) / len(queries):.3f}"]


def main() -> None:
    """Print the tables of docs/ranker.md."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", help="a bundle, in place of the shipped one")
    searches = [name + "/" * (name in PAIR_SETS) for name in (*OTHER_SETS, *VERSE_SETS)]
    parser.add_argument("--sets", default=",".join([*PAIR_SETS, *searches]))
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--variants", action="store_true", help="also refit without some signals")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        analyser = Matcher(model=arguments.model).analyser
        recipe = RankerRecipe(StandardData(arguments.data), analyser, Path(work))
        scorers = variants(recipe, arguments.variants)
        columns = (*BASELINES, RANKER, "gain", *list(scorers)[1:], "answer in the shortlist")
        print("| Set | Measure |", " | ".join(columns), "|")
        for name in arguments.sets.split(","):
            measure = pair_row if name in PAIR_SETS else search_row
            print(
                "|",
                " | ".join(measure(recipe, scorers, name.rstrip("/"), arguments.split)),
                "|",
                flush=True,
            )


if __name__ == "__main__":
    main()
