import pytest

from quasiphrase.data.analysis import Utterance
from quasiphrase.errors import InputError
from quasiphrase.parsers.syntax.conllu import TreeBank, write_tree

TEXT = "Il vient du port."
TREE = """\
# sent_id = quai
# text = Il vient du port.
1 Il il PRON _ Person=3 2 nsubj _ _
2 vient venir VERB _ _ 0 root _ _
3-4 du _ _ _ _ _ _ _ _
3 de de ADP _ _ 5 case _ _
4 le le DET _ _ 5 det _ _
5 port port NOUN _ _ 2 obl _ SpaceAfter=No
6 . . PUNCT _ _ 2 punct _ _"""
TREE = "\n".join(row if row[0] == "#" else row.replace(" ", "\t") for row in TREE.split("\n"))


def read(tmp_path, content, text=TEXT, name=None, encoding="utf-8"):
    path = tmp_path / "trees.conllu"
    path.write_bytes(content.encode(encoding))
    return TreeBank(path).tokens(Utterance(text, "fr", name))


def test_a_tree_is_read_with_its_contracted_words(tmp_path):
    tokens = read(tmp_path, TREE)
    assert [TEXT[t.start : t.end] for t in tokens] == ["Il", "vient", "du", "du", "port", "."]
    assert [(t.lemma, t.head) for t in tokens[:3]] == [("il", 1), ("venir", -1), ("de", 4)]
    assert write_tree("quai", TEXT, tokens) == TREE


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("\n\n" + TREE.replace("\n", "\r\n") + "\r\n \r\n", "utf-8-sig"),
        (TREE, "utf-16"),
        (TREE.replace("\t", "  "), "utf-8"),
        (TREE.split("\n", 2)[2], "utf-8"),
        ("# newdoc\n\n" + TREE.replace("3-4", "2.1" + "\t_" * 9 + "\n3-4"), "utf-8"),
    ],
)
def test_other_ways_of_saving_give_the_same_tree(tmp_path, content, encoding):
    assert read(tmp_path, content, encoding=encoding) == read(tmp_path, TREE)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("\tnsubj\t_\t_", "", ":3: expected CoNLL-U's 10"),
        ("5\tport", "7\tport", ":8: expected word 5"),
        ("2\tobl", "x\tobl", ":8: the head 'x'"),
        ("2\tobl", "9\tobl", ":1: .*head that is not in it"),
        ("0\troot", "5\troot", ":1: .*cycle"),
        ("3-4", "3-9", ":1: a range"),
        ("3-4", "3-2", ":5: a range"),
        (TREE, "# nothing", "no tree"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(tmp_path, old, new, problem):
    with pytest.raises(InputError, match=problem):
        read(tmp_path, TREE.replace(old, new))


@pytest.mark.parametrize(("name", "problem"), [(None, "no tree has"), ("quai", "not those of")])
def test_another_sentence_never_gets_the_tree(tmp_path, name, problem):
    with pytest.raises(InputError, match=problem):
        read(tmp_path, TREE, "Elle chante faux.", name)


@pytest.mark.parametrize(
    ("text", "language"),
    [('"Don\'t go," she said. He went_on.', "en"), ("Gallia est omnis.", "la")],
)
def test_our_own_trees_round_trip(analyse, tmp_path, text, language):
    tokens = analyse(text, language).tokens
    assert read(tmp_path, write_tree("ours", text, tokens), text) == tokens


def test_spacy_reads_what_we_write(analyse):
    from spacy.training.converters import conllu_to_docs

    found = analyse("The ferry didn't sail, so we walked.")
    (document,) = conllu_to_docs(write_tree("a", found.text, found.tokens), no_print=True)
    assert document.text.strip() == found.text
    assert [word.dep_ for word in document] == [token.dep for token in found.tokens]
