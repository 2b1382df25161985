import json

import pytest
from book_files import cleans, read, save, units

from quasiphrase.data import sample
from quasiphrase.data.tables import Column, read_table
from quasiphrase.errors import ConfigError, InputError
from quasiphrase.parsers.sentences.corpus import ReadOptions, read_corpus

ACCENTED = "The maître d’hôtel’s protégée paid €7 for a soufflé flambé."


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings_and_line_ends_read_alike(tmp_path, encoding, line_end):
    text = f"{ACCENTED}\nShe left at\nnoon.\n"
    corpus = read(tmp_path, "a.txt", text.replace("\n", line_end).encode(encoding))
    assert [(s.start, s.text) for s in corpus.sentences] == [
        (0, ACCENTED),
        (len(ACCENTED) + 1, "She left at\nnoon."),
    ]


def test_an_accent_late_in_a_long_file_decides_its_encoding(tmp_path):
    corpus = read(tmp_path, "a.txt", " " * 300_000 + ACCENTED)
    assert corpus.sentences[0].text == ACCENTED


def test_the_encoding_can_be_named(tmp_path):
    content = "Ça va très bien.".encode("cp850")
    assert cleans(read(tmp_path, "a.txt", content, encoding="cp850")) == ["Ça va très bien."]
    with pytest.raises(InputError, match=r"a\.txt: this is not utf-8"):
        read(tmp_path, "a.txt", content, encoding="utf-8")
    with pytest.raises(ConfigError, match="Unknown encoding"):
        read(tmp_path, "a.txt", content, encoding="base64")


def test_no_split_takes_each_line_as_it_is():
    text = "CHAPTER I\n\n  It rained. We stayed in.\nand so on\n* * *\n"
    assert units(text, split=False) == [
        "CHAPTER I",
        "It rained. We stayed in.",
        "and so on",
        "* * *",
    ]


def test_records(tmp_path):
    content = jsonl(
        {"id": "a", "text": "It rained.\r\nWe stayed in.", "title": "Rain", "date": 1840},
        {"_id": 7, "text": "GO HOME"},
        {"text": "The tide turned."},
    )
    corpus = read(tmp_path, "a.jsonl", content)
    unnamed = f"{tmp_path / 'a.jsonl'}:3"
    assert [(s.document, s.start, s.location.line) for s in corpus.sentences] == [
        ("a", 0, 1),
        ("a", 12, 1),
        ("7", 0, 2),
        (unnamed, 0, 3),
    ]
    assert (corpus.documents[0].title, corpus.documents[0].date) == ("Rain", "1840")
    assert cleans(read(tmp_path, "a.jsonl", content, split=False))[0] == "It rained. We stayed in."


def test_a_short_record_leans_on_its_file_for_its_language(tmp_path):
    texts = [
        "O rio subiu durante a noite e levou a ponte velha da aldeia.",
        "Os pescadores não saíram de casa durante três dias.",
        "Maria canta.",
        "The river rose in the night and carried off the old bridge.",
    ]
    corpus = read(tmp_path, "a.jsonl", jsonl(*({"text": text} for text in texts)))
    assert [document.language for document in corpus.documents] == ["pt", "pt", "pt", "en"]


def test_a_repeated_id_is_told_apart(tmp_path):
    corpus = read(tmp_path, "a.jsonl", jsonl(*[{"id": "a", "text": "Go home."}] * 2))
    assert [document.name for document in corpus.documents] == ["a", "a (2)"]
    assert "a.jsonl:2" in corpus.warnings[0]


@pytest.mark.parametrize("bad", ['{"text": "Go', '{"words": "Go home."}', '{"text": 3}', "7"])
def test_a_bad_record_is_named_by_its_line(tmp_path, bad):
    with pytest.raises(InputError, match=r"a\.jsonl:3: "):
        read(tmp_path, "a.jsonl", jsonl({"text": "Go home."}) + f"\n{bad}\n")


def test_a_table_with_a_text_column(tmp_path):
    content = 'Letters\n\nID;Author;Words\nl1;Ann;"It rained; we\nstayed in."\nl2;Bo;Go home.\n'
    corpus = read(tmp_path, "a.csv", content, text_column="words")
    assert cleans(corpus) == ["It rained; we stayed in.", "Go home."]
    assert [(d.name, d.author, d.line) for d in corpus.documents] == [
        ("l1", "Ann", 4),
        ("l2", "Bo", 6),
    ]
    with pytest.raises(InputError, match="--text-column"):
        read(tmp_path, "a.csv", content)


@pytest.mark.parametrize("given", ["folder", "files", "records"])
def test_an_empty_document_is_named_and_the_others_are_read(tmp_path, given):
    texts = {"blank": "", "short": "Come in.", "long": "The fog lifted after dinner."}
    if given == "records":
        records = ({"id": name, "text": text} for name, text in texts.items())
        paths = [save(tmp_path, "a.jsonl", jsonl(*records))]
    else:
        paths = [save(tmp_path, f"{name}.txt", text) for name, text in texts.items()]
    corpus = read_corpus([tmp_path] if given == "folder" else paths)
    assert sorted(cleans(corpus)) == ["Come in.", "The fog lifted after dinner."]
    assert len(corpus.warnings) == 1
    assert "blank" in corpus.warnings[0]


def test_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.txt", "été/a.txt", ".hidden.txt", "out/c.txt"):
        save(tmp_path / "shelf", name, "Go home.")
    save(tmp_path, "shelf/photo.jpg", bytes(range(256)) * 4)
    corpus = read_corpus(["./shelf", "shelf/b.txt"], ReadOptions(exclude=("shelf/out",)))
    names = [document.name.replace("\\", "/") for document in corpus.documents]
    assert names == ["./shelf/b.txt", "./shelf/été/a.txt"]
    assert len(corpus.warnings) == 1
    assert "photo.jpg: this is a binary file" in corpus.warnings[0]


def test_nothing_to_read(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_corpus([tmp_path / "absent.txt"])
    with pytest.raises(InputError, match="no readable text"):
        read_corpus([tmp_path])
    with pytest.raises(InputError, match="also the output folder"):
        read_corpus([tmp_path], ReadOptions(exclude=(tmp_path,)))


STORY = (
    "A word ﬁrst. “The carts, all six, left at\ndawn.” They were hea-\nvy. Snow came. So it ends."
)


def test_part_of_a_book_is_picked_by_its_words():
    found = units(STORY, start="the carts all six", end="They were heavy")
    assert found == ['"The carts, all six, left at dawn."', "They were heavy."]
    assert units(STORY, end="word first") == ["A word first."]


@pytest.mark.parametrize("words", [{"start": "the cart"}, {"start": "Snow came", "end": "dawn"}])
def test_words_that_are_not_there_are_refused(words):
    with pytest.raises(ConfigError, match="not in the text"):
        units(STORY, **words)


def test_a_document_without_the_words_is_read_whole_and_named(tmp_path):
    content = jsonl({"id": "a", "text": "Go home. Stay there."}, {"id": "b", "text": "Come in."})
    corpus = read(tmp_path, "a.jsonl", content, start="Stay")
    assert cleans(corpus) == ["Stay there.", "Come in."]
    assert corpus.warnings == ("b: not cut, for want of the words 'Stay'",)


@pytest.mark.parametrize("key", ["a.txt", "A", "shelf\\a.txt"])
def test_a_table_describes_documents(tmp_path, key):
    table = save(tmp_path, "shelf/about.csv", f"File;Auteur;Year;Language\n{key};Ann;1840;French\n")
    save(tmp_path, "shelf/a.txt", "Go home.")
    (book,) = read_corpus([tmp_path / "shelf"], ReadOptions(metadata=table)).documents
    assert (book.author, book.date, book.language) == ("Ann", "1840", "fr")


@pytest.mark.parametrize("language", sample.LANGUAGES)
def test_the_sample_is_read_sentence_for_sentence(language):
    essay = read_corpus(sample.essay_path(language))
    reworking = read_corpus(sample.reworking_path(language))
    assert (len(essay.sentences), len(reworking.sentences)) == (60, 47)
    assert {s.language for s in essay.sentences + reworking.sentences} == {language}
    rows = read_table(sample.labels_path(), [*map(Column, ("reworking", "essay", "grade"))]).rows
    assert len(rows) == 20
    for row in (row for row in rows if row["grade"] == "4"):
        copy = reworking.sentences[int(row["reworking"])].clean
        assert copy[:20] == essay.sentences[int(row["essay"])].clean[:20]
