import gzip

import penman
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_graphs import graphs

from quasiphrase.errors import InputError, LimitError
from quasiphrase.graphs import Graph, Smatch, decode, encode, penman_io, read_graphs
from quasiphrase.graphs.limits import MAX_NODES
from quasiphrase.graphs.penman_io import GraphSyntaxError

FILE = """# Two graphs, with a heading
# ::id one ::date today
# ::snt The café's owner wrote a ::b and left.
(l / leave-11~e.7
   :ARG0~e.1 (p / person~e.2,3 :name (n / name :op1 "Zoë (jr.) #2"~e.0))
   :polarity -)

(r / rain-01)
"""


@pytest.fixture
def write(tmp_path):
    def write(content):
        path = tmp_path / "gráficos.amr"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def test_a_file_gives_graphs_metadata_lines_and_marks(write):
    first, second = read_graphs(write(FILE))
    assert first.graph == Graph(
        ("leave-11", "person", "name"),
        ((0, "ARG0", 1), (1, "name", 2)),
        ((2, "op1", '"Zoë (jr.) #2"'), (0, "polarity", "-")),
        variables=("l", "p", "n"),
    )
    snt = "The café's owner wrote a ::b and left."
    assert first.metadata == {"id": "one", "date": "today", "snt": snt}
    assert first.node_tokens == ((7,), (2, 3), ())
    assert first.attribute_tokens == ((0,), ())
    assert (first.line, second.line, second.metadata) == (4, 8, {})


@pytest.mark.parametrize(
    "content",
    [
        FILE.replace("\n", "\r\n").encode("utf-8-sig"),
        FILE.replace("\n", "\r").encode(),
        FILE.encode("utf-16"),
        FILE.encode("cp1252"),
        FILE.replace("\n\n", "\n").rstrip().encode(),
        gzip.compress(FILE.encode()),
    ],
    ids=["windows", "old-mac", "utf-16", "cp1252", "no-blank-lines", "gzip"],
)
def test_other_ways_of_saving_give_the_same_graphs(write, content):
    expected = [entry.graph for entry in read_graphs(write(FILE))]
    assert [entry.graph for entry in read_graphs(write(content))] == expected


def test_an_accent_late_in_a_long_file_is_read(write):
    entries = read_graphs(write("# padding\n" * 40_000 + "(c / café)"))
    assert entries[0].graph.concepts == ("café",)


def test_inverse_roles_are_turned_round_and_variables_may_precede_their_nodes():
    graph = decode(
        "(w / wall :poss k :consist-of (s / stone) :ARG1-of (b / build-01 :ARG0 (k / king)))"
    )
    assert graph.edges == ((0, "poss", 3), (0, "consist-of", 1), (2, "ARG1", 0), (2, "ARG0", 3))


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ('(t / town :name (n / name :op1 "))', 1, "column 32: a quotation mark is never closed"),
        ('(t / town\n :name (n / name\n :op1 "))\n(r / river :wiki "Po")', 3, "never closed"),
        ('(t / town :op1 "Ely\n :op2 "Fen")', 1, "never closed"),
        ("(e / eat-01 :ARG1 (p / apple pie))", 1, "found 'pie'"),
        ("()", 1, "is empty"),
        ("(o / owl)\n\n(p / pig))\n\n(r / rat)", 3, "stray '\\)'"),
        ("(s / snow-01)) :time (n / now)", 1, "stray '\\)'"),
        ("(s / snow-01) :time (n / now)", 1, "found ':time'"),
        ("(o / owl :mod (o2 / old)\n\n(p / pig)", 3, "begins on line 1"),
        ("(o / owl)\n(p / pig :mod (o / old)", 2, "never closed"),
        ("(o / owl :mod (o / old))", 1, "defined twice"),
        ("(o / owl :mod)", 1, "expected a value"),
        ("(o :mod 1)", 1, "a concept"),
        ("(o / owl~x)", 1, "token mark"),
        ("An owl.", 1, "begin a graph"),
        ("# ::snt Hello.\n\n# ::snt An owl.\n(o / owl)", 1, "has no graph"),
    ],
)
def test_a_malformed_file_gets_its_name_and_line(write, text, line, problem):
    path = write(text)
    with pytest.raises(GraphSyntaxError, match=problem) as caught:
        read_graphs(path)
    assert str(caught.value).startswith(f"{path}:{line}: ")
    with pytest.raises(GraphSyntaxError):
        decode(text)


@pytest.mark.parametrize(
    ("content", "problem"),
    [(b"", "no graph"), (b"# nothing\n", "no graph"), (gzip.compress(b"(a / b)")[:-9], "damaged")],
)
def test_empty_and_damaged_files_are_refused(write, content, problem):
    with pytest.raises(InputError, match=problem):
        read_graphs(write(content))


def test_decode_takes_exactly_one_graph():
    with pytest.raises(GraphSyntaxError, match="found 2"):
        decode("(a / ant) (b / bee)")


def test_a_graph_at_the_limit_is_read_and_written_and_one_past_it_is_refused(write):
    def chain(size):
        return "".join(f"(n{i} / link :next " for i in range(size)) + "0" + ")" * size

    graph = decode(chain(MAX_NODES))
    assert decode(encode(graph)) == graph
    with pytest.raises(LimitError, match=r":2: .* 2,000 nodes"):
        read_graphs(write("(a / ant)\n" + chain(MAX_NODES + 1)))


def test_a_file_that_unpacks_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(penman_io, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(LimitError, match="1 MB unpacked"):
        read_graphs(write(gzip.compress(b" " * 2**21)))


@given(graphs())
def test_encoding_keeps_the_graph_and_suits_the_penman_package(graph):
    text = encode(graph, metadata={"snt": "two\nlines"})
    assert Smatch().match(decode(text), graph).score == 1
    theirs = penman.decode(text)
    assert theirs.metadata == {"snt": "two lines"}
    assert len(theirs.triples) == len(graph.concepts) + len(graph.edges) + len(graph.attributes)


@given(st.text('a "\\()/:~#é', min_size=1))
def test_any_label_survives_encoding(label):
    graph = decode(encode(Graph((label,), attributes=((0, "value", label),))))
    assert (graph.concepts, len(graph.attributes), graph.edges) == ((label,), 1, ())


def test_a_graph_in_pieces_cannot_be_encoded():
    with pytest.raises(InputError, match="connected"):
        encode(Graph(("ant", "bee")))
