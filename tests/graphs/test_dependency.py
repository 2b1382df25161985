import pytest
from hypothesis import given
from hypothesis import strategies as st

from quasiphrase.graphs import WL, WWLK, Smatch, TreeKernel, dependency_graph


@pytest.fixture
def tree(analyse):
    def tree(text, language="en"):
        columns = [(t.lemma, t.pos, t.dep, t.head) for t in analyse(text, language).tokens]
        return dependency_graph(*zip(*columns, strict=True))

    return tree


def written(rows):
    lemmas, tags, relations, heads = zip(*(row.split("/") for row in rows.split()), strict=True)
    return dependency_graph(lemmas, tags, relations, [int(head) for head in heads])


def named_edges(graph):
    return {(graph.concepts[s], role, graph.concepts[t]) for s, role, t in graph.edges}


@pytest.mark.parametrize(
    "rows",
    [
        "king/NOUN/nsubj/1 pardon/VERB/ROOT/-1 thief/NOUN/dobj/1",
        "thief/NOUN/nsubjpass/1 pardon/VERB/ROOT/1 by/ADP/agent/1 king/NOUN/pobj/2",
        "thief/NOUN/nsubj:pass/1 pardon/VERB/root/-1 por/ADP/case/3 king/NOUN/obl:agent/1",
        "thief/NOUN/nsubj/2 ser/AUX/aux:pass/2 pardon/VERB/root/-1 por/ADP/case/4 king/NOUN/obl/2",
        "king/NOUN/sb/1 haben/AUX/ROOT/-1 thief/NOUN/oa/3 pardon/VERB/oc/1",
        "king/NOUN/sb/1 werden/AUX/ROOT/-1 thief/NOUN/oa/3 pardon/VERB/oc/1",
        "thief/NOUN/sb/1 werden/AUX/ROOT/-1 von/ADP/sbp/4 king/NOUN/nk/2 pardon/VERB/oc/1",
        "thief/NOUN/sb/1 sein/AUX/ROOT/-1 von/ADP/sbp/4 king/NOUN/nk/2 pardon/VERB/oc/5 "
        "werden/AUX/oc/1",
    ],
)
def test_every_scheme_and_voice_gives_one_graph(rows):
    graph = written(rows)
    assert named_edges(graph) == {("pardon", "agent", "king"), ("pardon", "patient", "thief")}
    assert graph.concepts[graph.root] == "pardon"


@pytest.mark.parametrize(
    ("language", "active", "passive", "swapped"),
    [
        (
            "en",
            "The farmer chased the wolf.",
            "The wolf was chased by the farmer.",
            "The wolf chased the farmer.",
        ),
        (
            "fr",
            "Le roi a puni le soldat.",
            "Le soldat a été puni par le roi.",
            "Le soldat a puni le roi.",
        ),
        (
            "de",
            "Der König hat den Lehrer gerufen.",
            "Der Lehrer wurde von dem König gerufen.",
            "Der Lehrer hat den König gerufen.",
        ),
    ],
)
def test_active_and_passive_agree_in_real_parses(tree, language, active, passive, swapped):
    active, passive, swapped = (tree(text, language) for text in (active, passive, swapped))
    for metric in (TreeKernel(), WL(), WWLK(), Smatch()):
        assert metric.match(active, passive).score == 1
        assert metric.match(active, swapped).score < 0.9


def test_negation_prepositions_pronouns_and_relative_clauses(tree):
    graph = tree("She did not see the man who lives in the mill.")
    assert named_edges(graph) == {
        ("see", "agent", "she"),
        ("see", "patient", "man"),
        ("man", "clause", "live"),
        ("live", "agent", "man"),
        ("live", "oblique", "mill"),
    }
    assert graph.attributes == ((graph.root, "polarity", "-"),)
    assert graph.spans[graph.root] == (3, 4)


@given(st.data(), st.integers(1, 7))
def test_any_tagging_gives_a_graph_that_can_be_scored(data, size):
    def column(*values):
        return data.draw(st.lists(st.sampled_from(values), min_size=size, max_size=size))

    graph = dependency_graph(
        column("not", "who", "by", "werden", "cat"),
        column("VERB", "AUX", "PRON", "ADP", "NOUN", "PUNCT"),
        column("oc", "sb", "relcl", "auxpass", "pobj"),
        column(*range(-1, size)),
    )
    assert TreeKernel().match(graph, graph).score == 1
