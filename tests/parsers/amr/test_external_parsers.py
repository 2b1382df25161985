from dataclasses import replace
from types import SimpleNamespace

import pytest
from scoring import score_analyses

from quasiphrase.data.analysis import Parse, Utterance
from quasiphrase.errors import InputError, QuasiphraseError
from quasiphrase.graphs.penman_io import decode
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.parsers.amr.choice import load_parser
from quasiphrase.parsers.amr.external import ExternalParser, read_answer
from quasiphrase.parsers.amr.precomputed import write_parse

RAIN = "(r / rain-01)"


@pytest.fixture(scope="module")
def run(models):
    def parse(parser, *texts, language="en"):
        return parser.parse(models.prepare([Utterance(text, language) for text in texts]))

    return parse


def stub(*graphs):
    return ExternalParser(SimpleNamespace(answers=lambda _: list(map(read_answer, graphs))))


def from_file(tmp_path, content):
    (tmp_path / "graphs.amr").write_text(content, encoding="utf-8")
    return load_parser(str(tmp_path / "graphs.amr"))


def words(text, graph):
    spans = zip(graph.variables, graph.spans, strict=True)
    return {name: span and text[slice(*span)] for name, span in spans}


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("(r / rain-01)) :time (t / today)", "stray ')'"),
        ("(b / buy-01 :ARG1 (i / ice cream))", "cream"),
        ('(s / ship :name (n / name :op1 "))', "never closed"),
        ("()", "empty"),
        (None, "no graph"),
        ("(a / amr-empty)", "no graph"),
    ],
)
def test_one_bad_answer_fails_alone_with_its_reason(run, answer, reason):
    first, second, third = run(stub(RAIN, answer, "(s / snow-01)"), "Rain.", "Hail.", "Snow.")
    assert (first.graph.concepts, third.graph.concepts) == (("rain-01",), ("snow-01",))
    assert (second.status, second.graph) == ("failed", None)
    assert reason in second.reason


def test_a_sentence_without_a_graph_is_still_scored(analyse, run):
    text = "print this article Harvests halved last summer growers warn 7"
    unparsed = replace(analyse(text), parse=run(stub(None), text)[0])
    sources = ["Growers warn that harvests fell by half last summer.", "The choir sang badly."]
    alike, unlike = score_analyses(Scorer(), [(unparsed, analyse(source)) for source in sources])
    assert alike.signals["smatch"] is None
    assert alike.score > unlike.score


@pytest.mark.parametrize(
    ("text", "language", "graph", "wanted"),
    [
        (
            "The teacher couldn't reach New York, but she gave up.",
            "en",
            """(c / contrast-01 :ARG2 (g / give-up-07) :ARG1 (o / possible-01 :polarity -
               :ARG1 (r / reach-01 :ARG0 (p / person :ARG0-of (t / teach-01))
               :ARG1 (y / city :name (n / name :op1 "New" :op2 "York")))))""",
            "c but|g gave|o could|r reach|p teacher|t teacher|y New York|n New York",
        ),
        (
            "Le vieux roi craint la destruction de sa ville.",
            "fr",
            """(f / fear-01 :ARG0 (k / king :mod (o / old))
               :ARG1 (d / destroy-01 :ARG1 (c / city :poss k)))""",
            "f craint|k roi|o vieux|d destruction|c ville",
        ),
    ],
)
def test_nodes_are_aligned_to_their_words(run, text, language, graph, wanted):
    (parse,) = run(stub(graph), text, language=language)
    assert words(text, parse.graph) == dict(pair.split(" ", 1) for pair in wanted.split("|"))


def test_neighbours_tell_repeated_words_apart(run):
    graph = "(b / bite-01 :ARG1 (d / dog :mod (l / lame)) :ARG0 (d2 / dog :mod (r / red)))"
    (parse,) = run(stub(graph), "The red dog bit the lame dog.")
    assert (parse.graph.spans[1], parse.graph.spans[3]) == ((25, 28), (8, 11))


def test_a_file_s_own_marks_are_followed(run, tmp_path):
    content = "# ::tok It did n't pour .\n(r / rain-01~e.3 :polarity -~e.2)"
    (parse,) = run(from_file(tmp_path, content), "It didn't pour.")
    assert words("It didn't pour.", parse.graph) == {"r": "pour"}


def test_written_parses_come_back_with_status_and_spans(run, tmp_path):
    cleaned, graph = "Her coeur ached.", replace(decode("(x / heart)"), spans=((4, 9),))
    parses = [Parse(graph, "repaired", "a role was dropped"), Parse(None, "failed", "too long")]
    content = [
        write_parse("a", "Her cœur ached.", cleaned, parses[0]),
        write_parse("b", "Hail.", "Hail.", parses[1]),
    ]
    assert "::spans x:4-8" in content[0] and content[1].endswith("(a / amr-empty)")
    assert run(from_file(tmp_path, "\n\n".join(content)), cleaned, "Hail.") == parses


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (f"# ::snt Snow.\n{RAIN}", 'no graph has the sentence "Rain."'),
        ("# ::snt Rain.\n(b / buy-01 :ARG1 (i / ice cream))", "graphs.amr:2: "),
        (RAIN, "an id or a sentence"),
    ],
)
def test_a_file_that_cannot_answer_is_an_error(run, tmp_path, content, problem):
    with pytest.raises(InputError, match=problem):
        run(from_file(tmp_path, content), "Rain.")


def test_the_signature_follows_the_file_s_content(tmp_path):
    assert from_file(tmp_path, RAIN).signature != from_file(tmp_path, "(s / snow-01)").signature


@pytest.mark.parametrize(
    ("spec", "problem"),
    [("{}/absent.amr", "not a file"), ("{}", "amrlib:FOLDER"), ("amrlib:{}", "amrlib_meta.json")],
)
def test_a_wrong_choice_is_explained(tmp_path, spec, problem):
    with pytest.raises(QuasiphraseError, match=problem):
        load_parser(spec.format(tmp_path))
