import networkx as nx
import pytest
from hypothesis import given
from random_graphs import graphs

from quasiphrase.errors import InputError
from quasiphrase.graphs import (
    Graph,
    Smatch,
    decode,
    dereify,
    from_networkx,
    normalise,
    reify,
    to_networkx,
)


def same(first, second):
    return Smatch().match(first, second).score == 1


def test_normalise():
    graph = Graph(("Red", "Boat"), ((0, "domain", 1), (1, "MOD", 0)), ((1, "op1", '"Ann"'),) * 2)
    assert normalise(graph) == Graph(("red", "boat"), ((1, "mod", 0),), ((1, "op1", "ann"),))


def test_edges_and_attributes_become_nodes_and_back():
    plain = decode("(s / sleep-01 :location (b / barn) :polarity -)")
    reified = decode("""(s / sleep-01 :ARG1-of (l / be-located-at-91 :ARG2 (b / barn))
        :ARG1-of (p / have-polarity-91 :ARG2 -))""")
    assert same(reify(plain), reified)
    assert dereify(reified) == plain


@pytest.mark.parametrize(
    "text",
    [
        "(l / be-located-at-91 :ARG1 (c / cow) :ARG2 (b / barn))",
        "(c / cow :ARG1-of (l / be-located-at-91 :ARG2 (b / barn) :polarity -))",
        "(s / say-01 :ARG1 (l / be-located-at-91 :ARG1 (c / cow) :ARG2 (b / barn)))",
    ],
    ids=["root", "negated", "referred to"],
)
def test_a_node_that_says_more_than_a_role_stays(text):
    assert same(dereify(decode(text)), decode(text))


@given(graphs(roles=("ARG0", "mod", "domain", "location", "subset", "superset", "poss")))
def test_dereifying_undoes_reifying(graph):
    assert same(dereify(reify(graph)), dereify(graph))


@given(graphs())
def test_networkx_round_trip(graph):
    back = from_networkx(to_networkx(graph))
    assert (back.concepts, back.root) == (graph.concepts, graph.root)
    assert (set(back.edges), set(back.attributes)) == (set(graph.edges), set(graph.attributes))


def test_networkx_keeps_spans_and_variables():
    graph = Graph(("boat", "red"), ((0, "mod", 1),), spans=((4, 8), None), variables=("b", "r"))
    assert from_networkx(to_networkx(graph)) == graph


def test_a_networkx_graph_made_by_hand():
    network = nx.DiGraph()
    network.add_node("b", concept="boat")
    network.add_edge("s", "b", role=":ARG1")
    with pytest.raises(InputError, match="'s' has no 'concept'"):
        from_networkx(network)
    network.nodes["s"]["concept"] = "sink-01"
    assert same(from_networkx(network), decode("(s / sink-01 :ARG1 (b / boat))"))
