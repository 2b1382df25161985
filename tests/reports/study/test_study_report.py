import csv
import json

import ir_measures
import numpy as np
import pytest
from lxml import html
from study_data import GRADED, SOURCES, SUSPECTS, write_beir, write_table

from quasiphrase.data.datasets.loading import read_dataset
from quasiphrase.data.datasets.pair_tables import PairColumns
from quasiphrase.hybrid.study.ablation import Ablation
from quasiphrase.hybrid.study.bench import Bench
from quasiphrase.hybrid.study.contrasts import Slice, contrast_all
from quasiphrase.hybrid.study.evaluation import evaluate
from quasiphrase.hybrid.study.outcomes import Outcome
from quasiphrase.hybrid.study.variants import plan_variants
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.reports.study.report import StudyReport

AWKWARD = r"<b>$5 & \alpha_1"


def bench_for(path, *columns):
    return Bench(read_dataset(path, PairColumns(signals=columns)), Analyser(cache=False))


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("résultats")
    vectors = np.random.default_rng(0).normal(size=(2 * len(SOURCES), 4))
    ids = [f"{side}{n}" for side in "qd" for n in range(len(SUSPECTS))]
    np.savez(folder / "v.npz", ids=ids, vectors=vectors)
    system = f"vectors:{folder / 'v.npz'}"
    result = evaluate(bench_for(write_beir(folder / "set")), [system], heatmaps=True)
    report = StudyReport(result)
    report.write(folder / "out")
    return folder / "out", report, result.metrics()[system]


def test_ir_measures_gets_our_figures_from_the_trec_files(written):
    folder, _, ours = written
    (run,) = (folder / "runs").glob("*.trec")
    names = {"Success@5": "hit@5", "P@10": "p@10", "RR": "mrr", "nDCG@10": "ndcg@10"}
    theirs = ir_measures.calc_aggregate(
        list(map(ir_measures.parse_measure, names)),
        ir_measures.read_trec_qrels(str(folder / "runs" / "qrels.txt")),
        ir_measures.read_trec_run(str(run)),
    )
    assert {str(name): value for name, value in theirs.items()} == pytest.approx(
        {name: ours[own] for name, own in names.items()}
    )


def test_every_output_is_signed(written):
    folder, report, ours = written
    figures = {path.stem for path in (folder / "figures").iterdir()}
    assert figures == {"hits", "heatmaps", "roc-identification", "roc-identification-by-sentence"}
    for pattern in ("*.html", "*.tex", "*.json", "*.trec", "*.svg", "*.png", "predictions/*"):
        paths = list(folder.rglob(pattern))
        assert paths
        assert all(report.signature.id.encode() in path.read_bytes() for path in paths)
    (row,) = read_csv(folder / "retrieval.csv")
    assert float(row["mrr"]) == ours["mrr"]
    assert row["signature"] == next(iter(json.loads(report.json()).values()))["signature"]


def test_users_text_stays_text(tmp_path, capsys):
    rows = [("=1+1 $x^", "@SUM(A1)", 5, 9), *((*row, n) for n, row in enumerate(GRADED))]
    path = write_table(tmp_path / "a.tsv", rows, ("sentence1", "sentence2", "score", AWKWARD))
    report = StudyReport(evaluate(bench_for(path, AWKWARD), [f"column:{AWKWARD}"]))
    report.write(tmp_path)
    report.print()
    assert AWKWARD in capsys.readouterr().out
    page = html.parse(tmp_path / "report.html")
    assert f"column:{AWKWARD}" in page.xpath("//td/text()")
    assert not page.xpath("//b")
    latex = (tmp_path / "correlation.tex").read_text("utf-8")
    assert r"\textless{}b\textgreater{}\$5 \& \textbackslash{}alpha\_1 &" in latex
    first = read_csv(tmp_path / "predictions" / "correlation.csv")[0]
    assert (first["suspect"], first["source"], first["gold"]) == ("'=1+1 $x^", "'@SUM(A1)", "5.0")


def test_an_ablation_says_where_graphs_help(tmp_path):
    groups = {"amr": ["smatch"]}
    variants = plan_variants({"smatch": "symbolic", "cosine": "distributional"}, groups)
    lost = np.r_[np.arange(40) % 2, np.ones(40)]
    hits = {v.name: np.ones(80) if "smatch" in v.signals else lost for v in variants}
    slices = [
        Slice(kind, band, "hit@10", {name: own[rows] for name, own in hits.items()})
        for kind, band, rows in (
            ("overall", "", slice(80)),
            ("grade", "1", slice(40)),
            ("grade", "5", slice(40, 80)),
        )
    ]
    bench = bench_for(write_beir(tmp_path / "set"))
    outcome = Outcome("retrieval", "", {name: {"hit@10": own.mean()} for name, own in hits.items()})
    contrasts = contrast_all(bench, slices, "all")
    result = Ablation(bench.provenance(), {}, {}, variants, groups, [outcome], slices, contrasts)
    StudyReport(result).write(tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "They help at grade 1: -0.500 [" in page
    assert "grade 5:" not in page
    graded = {row["variant"]: row for row in read_csv(tmp_path / "ablation-by-grade.csv")}
    assert (graded["without:amr"]["significant"], graded["only:amr"]["significant"]) == ("1", "")
    assert r"without:amr & $-0.500$\rlap{$^*$} & $+0.000$ \\" in (
        tmp_path / "ablation-by-grade.tex"
    ).read_text("utf-8")
    assert (tmp_path / "figures" / "ablation-slices.pdf").stat().st_size
