"""`find` on an index."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from shelves import GEESE, KING, MILL, write

import quasiphrase
from quasiphrase.data.document import LAYOUT
from quasiphrase.errors import InputError
from quasiphrase.hybrid.shelf.indexed import described
from quasiphrase.hybrid.shelf.indexing import Request, update_index
from quasiphrase.hybrid.shelf.loading import load_shelves
from quasiphrase.hybrid.shelf.shelved import unshelved
from quasiphrase.parsers.sentences.corpus import ReadOptions

# Written by the first release from KING. Never regenerate it: every later release must open it.
FIRST_FORMAT = Path(__file__).with_name("index-v1")
RETOLD = (
    "Early in May a fire destroyed the ancient mill. "
    "No villager had noticed how the blaze started. "
    "According to the miller, a lamp forgotten between the sacks was at fault. "
    "Before harvest time the neighbours had built him a new wheel."
)


@pytest.fixture
def find(analyser, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("quasiphrase.api.matcher.Analyser", lambda *_, **__: analyser)
    return quasiphrase.find


def records(findings):
    return [match.to_dict() for match in findings.matches]


def test_an_index_gives_what_its_files_give(find, analyser):
    texts = {"geese": GEESE, "mill": MILL, "retold": RETOLD, "scan": MILL.replace("old", "olde")}
    for name, text in texts.items():
        write(Path("books", f"{name}.txt"), text)
    update_index(Path("shelf"), Request(["books"]), analyser)
    plain, indexed = (find("books/retold.txt", source) for source in ("books", "shelf"))
    assert records(indexed) == records(plain)
    assert indexed.sources == plain.sources
    assert Path(indexed.sources[-1].document).stem == "geese"
    miller = next(match for match in indexed.matches if "miller" in match.source.text)
    assert {Path(one.document).stem for one in (miller.source, *miller.also_at)} == {"mill", "scan"}
    assert any("retold.txt is the suspect's own file" in warning for warning in indexed.warnings)


def test_an_index_of_the_first_format_opens_whole(find, analyser):
    corpus, analyses = load_shelves([FIRST_FORMAT], [], analyser)
    assert [(document.name, document.text) for document in corpus.documents] == [("king.txt", KING)]
    assert " ".join(sentence.text for sentence in corpus.sentences) == KING
    assert all(analysis.has_tree and analysis.parse.graph for analysis in analyses)

    suspect = write(Path("later.txt"), "The king forgave the man who stole his horse.")
    best = find(suspect, FIRST_FORMAT, write(Path("geese.txt"), GEESE)).matches[0]
    assert (best.source.document, best.source.position) == ("king.txt", 0)
    assert all(best.signals[name] is not None for name in ("cosine", "dependency", "smatch"))


def test_an_index_of_the_first_format_can_be_added_to_and_narrowed(find, analyser):
    shutil.copytree(FIRST_FORMAT, "shelf")
    update_index(Path("shelf"), Request([write(Path("geese.txt"), GEESE)]), analyser)
    assert not list(Path("shelf").glob("*.faiss"))
    whole, analyses = load_shelves([Path("shelf")], [], analyser)
    assert [document.text for document in whole.documents] == [KING, GEESE]
    for sentence, analysis in zip(whole.sentences, analyses, strict=True):
        narrowed, _ = load_shelves([Path("shelf")], [analysis], analyser, most=1)
        assert sentence in narrowed.sentences
        assert tuple(map(unshelved, narrowed.documents)) == whole.documents


def test_a_narrowed_shelf_reads_texts_and_layout_only_when_asked(find, analyser):
    texts = {"mill.txt": f"CHAPTER I\n\n{MILL}\n\nCHAPTER II\n\n{KING}", "geese.txt": GEESE}
    books = [write(Path(name), text) for name, text in texts.items()]
    update_index(Path("shelf"), Request(books), analyser)
    whole, (query, *_) = load_shelves([Path("shelf")], [], analyser)
    read, unread = (load_shelves([Path("shelf")], [query], analyser, most=1)[0] for _ in range(2))
    table = write(Path("titles.csv"), "document,title\nmill.txt,The Mill\n")
    documents = described(read, [Path("shelf")], ReadOptions(metadata=table)).documents
    assert whole.documents[0].chapters and documents[0].title == "The Mill"
    assert tuple(map(unshelved, read.documents)) == whole.documents
    assert replace(documents[0], title=None).chapters == whole.documents[0].chapters
    assert not any({"text", *LAYOUT} & vars(one).keys() for one in documents)

    shutil.rmtree("shelf")
    write(Path("mill.txt"), KING)
    update_index(Path("shelf"), Request(books), analyser)
    with pytest.raises(InputError, match="changed while in use"):
        assert [document.text for document in unread.documents]
