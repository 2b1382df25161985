"""A program that uses each name in the first release's docs."""

import json
from pathlib import Path

import pytest
import typer
from searching import CHESS, FLOOD, FLOOD_RETOLD, GARDENING, write_texts

import quasiphrase
from quasiphrase import graphs
from quasiphrase.cli.app import build_app

pytestmark = pytest.mark.usefixtures("shared_models")
HERE = Path(__file__).parent
OPTIONS = json.loads((HERE / "options.json").read_text())


def use(value, names):
    return [getattr(value, name) for name in names.split()]


@pytest.mark.parametrize("name", OPTIONS)
def test_every_command_has_the_options_that_it_had(name):
    command = typer.main.get_command(build_app())
    for word in name.split():
        command = command.commands[word]
    assert set(OPTIONS[name].split()) <= {flag for own in command.params for flag in own.opts}


def test_find_and_its_findings(tmp_path):
    suspect, source, control = write_texts(
        tmp_path, a=FLOOD_RETOLD + GARDENING[:2], b=CHESS + FLOOD, c=GARDENING[2:]
    )
    matcher = quasiphrase.Matcher(
        ranker=None, signals=None, context=True, encoder=None, parser=None, conllu=None,
        device="auto", precision="int8", cache=True, scheduler=None,
    )  # fmt: skip
    findings = quasiphrase.find(
        suspect, source, output=tmp_path / "out", top=2, max_wording=0.9, control=control,
        language="en", suspect_language="en", source_language="en", split=True, encoding="utf-8",
        metadata=None, text_column=None, keep_all=False, decimal_comma=False,
        suspect_part=("On the night", None), source_part=(None, None), matcher=matcher,
    )  # fmt: skip
    assert isinstance(findings, quasiphrase.Findings)
    use(findings, "settings versions counts seconds warnings")
    use(findings.chance, "method levels threshold")
    use(findings.sources[0], "document related reason")
    use(findings.passages[0], "suspect_document suspect_span source_document source_span score")
    for pair in (findings.matches[0], findings.passages[0].matches[0]):
        assert isinstance(pair, quasiphrase.Pair)
        use(pair, "score wording signals contributions rank fdr quotation also_at")
        use(pair.source, "text document start end location language")
        assert pair.to_dict()["score"] == pair.score and pair.to_html().startswith("<!")


def test_compare_and_score():
    matcher = quasiphrase.Matcher(signals=["cosine"], ranker=HERE / "stored" / "ranker.json")
    languages = {"language1": "en", "language2": "en"}
    pair = quasiphrase.compare(FLOOD_RETOLD[0], FLOOD[0], matcher=matcher, **languages)
    pairs = quasiphrase.score(zip(FLOOD_RETOLD, FLOOD, strict=True), language="en", matcher=matcher)
    assert pairs[0].score == pair.score
    with pytest.raises(quasiphrase.QuasiphraseError):
        quasiphrase.compare("", "")


def test_the_graph_library(tmp_path):
    from quasiphrase.parsers.concept_similarity import load_concept_similarity

    (tmp_path / "a.amr").write_text("# ::id 1\n(s / sink-01 :ARG1 (b / boat) :location (h / bay))")
    [entry] = graphs.read_graphs(tmp_path / "a.amr")
    use(entry, "metadata line node_tokens attribute_tokens")
    graph, similarity = graphs.decode(graphs.encode(entry.graph)), load_concept_similarity()
    assert isinstance(graph, graphs.Graph) and use(graph, "concepts edges attributes root")
    same = graphs.from_networkx(
        graphs.to_networkx(graphs.normalise(graphs.dereify(graphs.reify(graph))))
    )
    for metric in (
        *(kind() for kind in (graphs.Smatch, graphs.SharedSubgraph, graphs.WL, graphs.TreeKernel)),
        *(kind(similarity) for kind in (graphs.S2match, graphs.WWLK, graphs.Learned)),
    ):
        [match] = metric.match_all([(graphs.PreparedGraph(graph), same)], matrices=None, workers=1)
        assert isinstance(metric, graphs.Metric) and isinstance(match, graphs.GraphMatch)
        assert match.score == pytest.approx(1, abs=1e-4)
        use(match, "precision recall node_pairs weights counts")
    assert graphs.total([graphs.Smatch().match(graph, same)], resamples=10).intervals
    assert graphs.breakdown([(graph, same)])
    tree = graphs.dependency_graph(["boat", "sink"], ["NOUN", "VERB"], ["nsubj", "ROOT"], [1, -1])
    assert tree.edges == ((1, "agent", 0),)
