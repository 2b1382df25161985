import pytest
from book_files import save
from scans import BOOK, READ, alto, hocr, placed

from quasiphrase.parsers.sentences.corpus import read_corpus


@pytest.mark.parametrize(("suffix", "write"), [("alto.xml", alto), ("hocr", hocr)])
def test_a_folder_of_pages_is_one_book(tmp_path, suffix, write):
    for number, page in enumerate(BOOK, 8):
        save(tmp_path, f"p{number}.{suffix}", write([page]))
        save(tmp_path, f"p{number}.jpg", bytes(range(256)))
    corpus = read_corpus(tmp_path)
    assert [document.name for document in corpus.documents] == [str(tmp_path / f"p*.{suffix}")]
    assert (placed(corpus), corpus.warnings) == (READ, ())


def test_numbered_volumes_and_texts_stay_apart(tmp_path):
    for number in (1, 2):
        save(tmp_path, f"volume{number}.hocr", hocr(BOOK))
        save(tmp_path, f"essay{number}.html", "<p>The carts left at dawn.</p>")
    assert len(read_corpus(tmp_path).documents) == 4
