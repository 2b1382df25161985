import pickle
from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest
from study_data import OTHER_SOURCES, REWORKED, SOURCES, SUSPECTS, write_beir

from quasiphrase.data.datasets.books import table_as_retrieval, with_books
from quasiphrase.data.datasets.loading import read_dataset
from quasiphrase.data.datasets.pair_tables import PairColumns
from quasiphrase.data.datasets.types import Dataset, Pair, Texts
from quasiphrase.errors import InputError


def book(*sentences):
    return Texts(tuple(map(str, range(len(sentences)))), sentences)


def table(*rows):
    pairs = tuple(Pair(str(n), *row, line=n) for n, row in enumerate(rows, 2))
    return Dataset("pairs.tsv", {"test": pairs})


def test_beir_splits_and_unjudged_queries(tmp_path):
    train, test = read_dataset(write_beir(tmp_path, train=4)).retrieval.values()
    assert train.queries.ids == ("q0", "q1", "q2", "q3")
    assert (len(test.queries), len(test.judged), len(test.corpus)) == (11, 8, 15)
    assert test.answers[0] == {7: 3.5}


def test_unknown_ids_are_noted_and_a_missing_answer_still_counts(tmp_path):
    with (write_beir(tmp_path) / "qrels" / "test.tsv").open("a") as qrels:
        qrels.write("q99\td1\t1\nq1\td99\t2\nq14\td98\t1\n")
    dataset = read_dataset(tmp_path)
    found = dataset.retrieval["test"]
    assert (found.gold(1), found.judged[-1]) == ({4: 5, -1: 2}, 14)
    assert "'q99' is not among the queries" in dataset.notes[0]
    assert "'d99' and 1 more are not in the corpus" in dataset.notes[1]
    assert dataset.labelled_from(3).retrieval["test"].gold(1) == {4: 5}


def test_judgements_that_fit_nothing_are_refused(tmp_path):
    (write_beir(tmp_path) / "qrels" / "test.tsv").write_text("query-id\tcorpus-id\nq1\t7\n")
    with pytest.raises(InputError, match="no judgement can be used: the id '7' is not in the"):
        read_dataset(tmp_path)


def test_a_retrieval_set_has_no_score_column(tmp_path):
    with pytest.raises(InputError, match="no column 'mine'"):
        read_dataset(write_beir(tmp_path), PairColumns(signals=("mine",)))


def test_quotations_are_found_whatever_their_punctuation():
    suspect = book("It rained.", "Then, at last, the café closed.")
    source = book("Go home.", "The inn shut.", "All slept.", "Go home.")
    rows = ("AT LAST the cafe", "inn shut; all slept", 3.5), ("It rained", "Go home", 1)
    found = with_books(table(*rows), suspect, source).retrieval["test"]
    assert found.corpus.texts == ("Go home.", "The inn shut.", "All slept.")
    assert found.answers == ({0: 1}, {1: 3.5, 2: 3.5})


@pytest.mark.parametrize(("quoted", "problem"), [("snow", "is not in"), ("rain", "in 2 places")])
def test_a_quotation_that_cannot_be_placed_names_its_line(quoted, problem):
    with pytest.raises(InputError, match=f"pairs.tsv:2: '{quoted}'.* {problem}"):
        with_books(table((quoted, "Yes.", 1)), book("It rained.", "More rain."), book("Yes."))


def test_a_table_alone_is_searched_in_its_second_column():
    found = table_as_retrieval(table(("a", "x", 2), ("b", "y", 0), ("a", "z", 1))).retrieval["test"]
    assert (found.corpus.texts, found.answers) == (("x", "y", "z"), ({0: 2, 2: 1}, {}))


def protocoles(container):
    suspects, sources, grades = zip(*REWORKED, strict=True)
    parts = {"prot_dataset": suspects, "dial_dataset": sources}
    parts |= {"prot_book": SUSPECTS, "dial_book": SOURCES[:-1]}
    whole = defaultdict(dict)
    for language in ("EN", "FR"):
        whole[language] = {name: {"sentences": container(own)} for name, own in parts.items()}
        whole[language]["scores"] = container(grades)
    return whole


@pytest.mark.parametrize("protocol", [2, 4, 5])
@pytest.mark.parametrize(
    "container", [list, np.array, lambda own: np.array(own, object), lambda own: [*np.array(own)]]
)
def test_the_protocoles_pickle(tmp_path, container, protocol):
    path = tmp_path / "Protocoles_Dataset.pkl"
    path.write_bytes(pickle.dumps(protocoles(container), protocol))
    dataset = read_dataset(path, language="fr")
    assert [(p.sentence1, p.sentence2, p.score) for p in dataset.pairs["test"]] == REWORKED
    assert dataset.languages == ("fr", "fr")
    assert dataset.retrieval["test"].answers[4] == {4 + len(OTHER_SOURCES): 3.5}
    assert dataset.retrieval["test"].corpus.texts == tuple(SOURCES)
    assert "1 sentences of the table were not in their book" in dataset.notes[0]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (pickle.dumps({"EN": Fraction(1, 2)}), "asks for fractions.Fraction"),
        (pickle.dumps(protocoles(list))[:-40], "damaged"),
        (pickle.dumps([1, 2]), "expected a dict"),
        (pickle.dumps({"EN": {}}), r"expected a list at \['EN'\]\['prot_dataset'\]"),
    ],
    ids=["object", "cut", "list", "empty"],
)
def test_any_other_pickle_is_refused(tmp_path, content, problem):
    (tmp_path / "a.pkl").write_bytes(content)
    with pytest.raises(InputError, match=problem):
        read_dataset(tmp_path / "a.pkl")
