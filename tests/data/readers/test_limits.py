import bz2
import gzip

import pytest
from book_files import cleans, epub, read, tei, zipped

from quasiphrase.data.readers import limits
from quasiphrase.errors import InputError, LimitError
from quasiphrase.unpacking import HARMLESS_BYTES

SALT = "The carts left at dawn. "


@pytest.mark.parametrize("depth", [limits.XML_DEPTH + 1, 5000])
@pytest.mark.parametrize("name", ["a.xml", "a.html"])
def test_markup_that_is_nested_too_deep(tmp_path, name, depth):
    nested = "<div>" * depth + SALT + "</div>" * depth
    with pytest.raises(LimitError, match="nested over 500"):
        read(tmp_path, name, tei(nested) if name == "a.xml" else nested)


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("FILE_BYTES", "a.txt", SALT * 300),
        ("UNPACKED_BYTES", "a.txt.gz", gzip.compress(SALT.encode() * 300)),
        ("UNPACKED_BYTES", "a.epub", epub([SALT * 300])),
        ("DOCUMENT_CHARACTERS", "a.txt", SALT * 300),
        ("DOCUMENT_LINES", "a.txt", "Salt.\n" * 6000),
        ("MARKUP_BYTES", "a.epub", epub([SALT * 100] * 3)),
        ("MARKUP_NODES", "a.xml", tei("<lb/>" * 6000)),
        ("MARKUP_NODES", "a.html", '<br id="a">' * 3000),
        ("TABLE_ROWS", "a.jsonl", '{"text": "Salt."}\n' * 6000),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_size_limits(tmp_path, monkeypatch, limit, name, content):
    monkeypatch.setattr(limits, limit, 5000)
    with pytest.raises(LimitError, match="the limit"):
        read(tmp_path, name, content)


@pytest.mark.parametrize(
    ("name", "member"),
    [
        ("a.txt.gz", None),
        ("a.csv.gz", None),
        ("a.docx", "word/document.xml"),
        ("a.odt", "content.xml"),
        ("a.epub", "META-INF/container.xml"),
        ("a.xlsx", "xl/workbook.xml"),
    ],
)
def test_a_small_file_may_not_unpack_to_a_huge_one(tmp_path, name, member):
    huge = b" " * (HARMLESS_BYTES + 1)
    with pytest.raises(LimitError, match="16 MB unpacked for a file of its size"):
        read(tmp_path, name, zipped({member: huge}) if member else gzip.compress(huge))


def test_a_small_file_may_be_very_repetitive(tmp_path):
    content = gzip.compress(SALT.encode() + b" " * 100_000)
    assert cleans(read(tmp_path, "a.txt.gz", content)) == [SALT.strip()]


def test_an_entity_may_not_multiply_the_text(tmp_path):
    doctype = f'<!DOCTYPE TEI [<!ENTITY s "{SALT * 5000}">]>'
    with pytest.raises(LimitError, match="the limit"):
        read(tmp_path, "a.xml", tei(f"<p>{'&s;' * 500}</p>", "", doctype))


def test_other_compression_is_named(tmp_path):
    with pytest.raises(InputError, match="unpack this file first"):
        read(tmp_path, "a.txt.bz2", bz2.compress(SALT.encode()))
