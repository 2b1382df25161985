import json

import pytest
from typer.testing import CliRunner

from quasiphrase.cli.app import build_app
from quasiphrase.errors import ConfigError, InputError, LimitError

FIRST = "# ::id a1\n(s / sink-01 :ARG1 (b / boat))\n\n(g / gate :mod 2)\n"
SECOND = "(x / sink-01 :ARG1 (y / ship :quant 3))\n\n(g / gate :mod 7)\n"


@pytest.fixture
def match(tmp_path):
    def match(*options, first=FIRST, second=SECOND):
        paths = tmp_path / "a.amr", tmp_path / "b.amr"
        for path, text in zip(paths, (first, second), strict=True):
            path.write_text(text, encoding="utf-8")
        arguments = ["match", *map(str, paths), *options]
        return (
            CliRunner().invoke(build_app(), arguments, catch_exceptions=False).stdout.splitlines()
        )

    return match


def test_one_number_a_line(match):
    assert match() == match("--metric", "SMATCH", "--exact") == ["0.666667", "0.666667"]


def test_the_reference_engine_has_the_packages_faults(match):
    assert match("--engine", "reference") == ["0.666667", "1.000000"]


def test_totals(match):
    assert match("--total") == ["precision\t0.714286", "recall\t0.625000", "f1\t0.666667"]
    assert match("--total", "--bootstrap")[0] == "precision\t0.714286\t0.666667\t0.750000"
    assert json.loads(match("--total", "--json")[0])["recall"] == 0.625


def test_breakdown(match):
    rows = match("--breakdown")
    assert rows[:3] == [
        "aspect\tprecision\trecall\tf1",
        "smatch\t0.714286\t0.625000\t0.666667",
        "concepts\t0.666667\t0.666667\t0.666667",
    ]
    assert "names\tn/a\tn/a\tn/a" in rows


def test_json_names_the_aligned_variables(match):
    record = json.loads(match("--json")[0])
    assert (record["ids"], record["alignment"]) == (["a1", None], [["s", "x"], ["b", "y"]])


def test_root_concept_directions_and_reification(match):
    assert match("--root-concept", first="(a / ant)", second="(b / bee)") == ["0.000000"]
    red, reified = (
        "(b / boat :mod (r / red))",
        "(b / boat :ARG1-of (h / have-mod-91 :ARG2 (r / red)))",
    )
    inside = match("--metric", "subgraph", "--directions", first="(r / red)", second=red)
    assert inside == ["1.000000\t1.000000\t0.333333"]
    for option in ("--reify", "--dereify"):
        assert match(option, first=red, second=reified) == ["1.000000"]


@pytest.mark.parametrize("metric", ["s2match", "wwlk", "learned"])
def test_graded_metrics_know_synonyms_and_translations_and_ignore_the_sentence(match, metric):
    def sleeps(*sleepers):
        return "\n".join(f"# ::snt {who}\n(s / sleep-01 :ARG0 (x / {who}))" for who in sleepers)

    first, second = sleeps(*["dog"] * 4), sleeps("dog", "hound", "chien", "theorem")
    lines = match("--metric", metric, first=first, second=second)
    same, synonym, translation, unrelated = map(float, lines)
    assert unrelated + 0.1 < min(synonym, translation) <= max(synonym, translation) < same == 1
    assert (
        match("--metric", metric, first=first.replace("snt dog", "snt x"), second=second) == lines
    )


def test_files_of_unequal_length_are_refused_with_both_counts(match):
    with pytest.raises(InputError, match=r"a\.amr has 2 and .*b\.amr has 1"):
        match(second="(a / ant)")


def test_a_graph_too_large_for_the_solver_is_named(match):
    large = "(a / and " + "".join(f":op{i} (n{i} / ant) " for i in range(300)) + ")"
    with pytest.raises(LimitError, match=r"b\.amr:2: .* 300 nodes"):
        match("--exact", second=f"(a / ant)\n{large}")


@pytest.mark.parametrize(
    "options",
    [
        "--metric wl --exact",
        "--engine reference --exact",
        "--reify --dereify",
        "--total --directions",
    ],
)
def test_options_that_conflict_are_refused(match, options):
    with pytest.raises(ConfigError):
        match(*options.split())
