"""Test the shipped ranker, and rankers refitted without some of its signals or data.

python benchmarks/ranker_scores.py DATA [--sets stsb-en,themes-fr] [--find]
"""

import argparse
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from ranker_data import PAIR_SETS, VERSE_SETS, verse_languages
from ranker_fit import add_arguments, fit, open_tables, training_sets
from ranker_tables import Tables

import quasiphrase
from quasiphrase.data.datasets.types import RetrievalSet
from quasiphrase.hybrid.scoring.engine import Engine
from quasiphrase.hybrid.scoring.ranker import Ranker
from quasiphrase.hybrid.search.searching import Search
from quasiphrase.hybrid.signals.registry import SIGNALS
from quasiphrase.hybrid.study.metrics.bootstrap import Bootstrap, paired_difference
from quasiphrase.hybrid.study.metrics.ranking import Ranking, per_query

SHIPPED, CONCEPTNET = "shipped", "with ConceptNet"
TOP = 10


def variants(tables: Tables) -> dict[str, Engine]:
    """Return an engine for each column. Only the ConceptNet one reads that signal."""
    plain = [signal for signal in SIGNALS if signal.name != "conceptnet"]
    names = [signal.name for signal in plain]
    no_amr = [signal.name for signal in plain if not signal.reads_amr]
    no_symbols = [s.name for s in plain if s.family in ("distributional", "surface")]
    sets = training_sets(tables)
    return {
        SHIPPED: Engine(Ranker.default(), names),
        CONCEPTNET: Engine(Ranker.default()),
        "without AMR": Engine(fit(sets, no_amr), no_amr),
        "without symbolic": Engine(fit(sets, no_symbols), no_symbols),
        "no verse data": Engine(fit(training_sets(tables, with_verses=False)), names),
    }


def cells(draws: Mapping[str, np.ndarray]) -> list[str]:
    """Return the cosine's and the shipped ranker's figures, then each variant's difference."""
    found = [f"{draws[name][0]:.3f}" for name in ("cosine", SHIPPED)]
    for name in [name for name in draws if name not in ("cosine", SHIPPED)]:
        change = paired_difference(draws[name], draws[SHIPPED])
        found.append(f"{change.value:+.3f} ({change.low:+.3f}, {change.high:+.3f})")
    return found


def pair_row(tables: Tables, engines: Mapping[str, Engine], name: str) -> list[str]:
    """Measure one pair set."""
    found = tables.pairs(name, "test")
    bootstrap, labelled = Bootstrap(len(found.targets)), len(set(found.targets)) == 2
    scores = {"cosine": found.table.column("cosine")}
    scores |= {key: e.ranker.logits(found.table.select(e.names)) for key, e in engines.items()}
    measure = bootstrap.auc if labelled else bootstrap.spearman
    draws = {key: measure(found.targets, values) for key, values in scores.items()}
    return [name, "AUC" if labelled else "Spearman", *cells(draws)]


def verse_row(tables: Tables, engines: Mapping[str, Engine], name: str) -> list[str]:
    """Measure one verse set. Every variant makes its own shortlist and first ranking."""
    verses, (asking, answering) = tables.data.verses(name, "test"), verse_languages(name)
    queries = tables.analyse(verses.queries.texts, asking)
    corpus = tables.analyse(verses.corpus.texts, answering)
    search = Search(tables.engine, corpus)
    finalists = {key: search.finalists(queries, TOP, engine) for key, engine in engines.items()}
    pairs = sorted({(q, s) for own in finalists.values() for q, row in enumerate(own) for s in row})
    table, rows = (
        tables.measure(search, queries, corpus, pairs),
        {p: i for i, p in enumerate(pairs)},
    )
    cosines = np.float32([one.vector for one in queries]) @ np.float32([o.vector for o in corpus]).T
    rankings = {"cosine": [Ranking.best(np.arange(len(corpus)), row, TOP) for row in cosines]}
    for key, engine in engines.items():
        logits = engine.ranker.logits(table.select(engine.names))
        rankings[key] = [
            Ranking.best(own, logits[[rows[query, source] for source in own]], TOP)
            for query, own in enumerate(finalists[key])
        ]
    metric = "hit@10" if name.startswith("themes") else "hit@1"
    bootstrap = Bootstrap(len(queries))
    draws = {k: bootstrap.mean(per_query(r, verses.answers)[metric]) for k, r in rankings.items()}
    listed = zip(search.shortlist(queries), verses.answers, strict=True)
    recall = np.mean([not answers.keys().isdisjoint(own.tolist()) for own, answers in listed])
    return [name, metric, *cells(draws), f"{recall:.3f}"]


def through_find(verses: RetrievalSet, matcher: quasiphrase.Matcher) -> list[Ranking]:
    """Return the rankings that `find --no-split --top 10` gives."""
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "queries.jsonl"), Path(folder, "corpus.jsonl")
        for path, side in zip(paths, (verses.queries, verses.corpus), strict=True):
            records = ({"id": f"{path.stem} {i}", "text": t} for i, t in enumerate(side.texts))
            path.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
        findings = quasiphrase.find(*paths, split=False, top=TOP, matcher=matcher)
    listed: list[list[tuple[int, float]]] = [[] for _ in verses.answers]
    for match in findings.matches:
        query, source = (int(side.document.split()[1]) for side in (match.suspect, match.source))
        listed[query].append((source, match.comparison.logit))
    return [Ranking.best(*np.array(own).reshape(-1, 2).T, TOP) for own in listed]


def main() -> None:
    """Print the tables of docs/ranker.md."""
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--sets", default=",".join([*PAIR_SETS, *VERSE_SETS]))
    parser.add_argument("--find", action="store_true", help="run verse sets through `find` too")
    arguments = parser.parse_args()
    tables, matcher = open_tables(arguments), quasiphrase.Matcher()
    engines = variants(tables)
    print("| Set | Measure | cosine |", " | ".join(engines), "| shortlist recall | through find |")
    for name in arguments.sets.split(","):
        row = (pair_row if name in PAIR_SETS else verse_row)(tables, engines, name)
        if name in VERSE_SETS and arguments.find:
            verses = tables.data.verses(name, "test")
            found = per_query(through_find(verses, matcher), verses.answers)
            row.append(f"{found[row[1]].mean():.3f}")
        print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
