"""Text that a reader might drop or garble without a word."""

import pytest
from book_files import cleans, read, units

from quasiphrase.errors import InputError, LimitError

FIRST, SECOND = "The carts left at dawn.", "Snow closed the pass."
FRENCH = "L’été dernier, le curé a dîné près de la rivière.\n"


def gutenberg(title, text):
    return (
        f"The Project Gutenberg eBook of {title}\n\nTitle: {title}\nAuthor: Ann Carter\n\n"
        f"*** START OF THE PROJECT GUTENBERG EBOOK {title} ***\n\n{text}\n\n"
        f"*** END OF THE PROJECT GUTENBERG EBOOK {title} ***\n\nYou may copy it.\n\n"
        "Write to Project Gutenberg for more.\n\n"
    )


def test_each_of_several_gutenberg_books_is_read(tmp_path):
    corpus = read(tmp_path, "a.txt", gutenberg("Salt", FIRST) + gutenberg("Snow", SECOND))
    assert cleans(corpus) == [FIRST, SECOND]
    assert (corpus.documents[0].title, corpus.documents[0].author) == ("Salt; Snow", "Ann Carter")


def test_text_around_a_gutenberg_book_is_read():
    other = " ".join([SECOND] * 20) + "\n\n"
    assert units(other + gutenberg("Salt", FIRST) + other) == [
        *[SECOND] * 20,
        FIRST,
        *[SECOND] * 20,
    ]


def nested_list(depth):
    return "".join(f"{'  ' * level}- {FIRST}\n" for level in range(depth)) + f"\n{SECOND}\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (nested_list(49), [*[FIRST] * 49, SECOND]),
        (f"{'> ' * 40}{FIRST}\n\n{SECOND}", [FIRST, SECOND]),
        (f"---\nNote: it froze.\n\n{FIRST}\n\n---\n{SECOND}", ["Note: it froze.", FIRST, SECOND]),
        (f"Use a <title> for it.\n\n{SECOND}", ["Use a <title> for it.", SECOND]),
        (f"The <salt> carts left.\n\n{SECOND}", ["The <salt> carts left.", SECOND]),
        (f"<!-- {FIRST} -->\n\n{SECOND}", [SECOND]),
        (f"{FIRST}[1]\n\n[1]: Ibidem.", [FIRST, "Ibidem."]),
        ("The [carts][1] left at dawn.\n\n[1]: http://example.org", [FIRST]),
    ],
    ids=range(8),
)
def test_markdown_keeps_its_text(tmp_path, text, expected):
    assert cleans(read(tmp_path, "a.md", text)) == expected


@pytest.mark.parametrize("text", [nested_list(50), f"{'> ' * 300}{FIRST}"], ids=["list", "quote"])
def test_markdown_too_deep_to_read_whole_is_refused(tmp_path, text):
    with pytest.raises(LimitError, match="nested over 49"):
        read(tmp_path, "a.md", text)


@pytest.mark.parametrize(
    "content",
    [
        FRENCH.encode() + b"Le caf\xe9 est froid.",
        FRENCH.encode("utf-8-sig") + b"\x93Oui.\x94",
        FRENCH.encode() + FRENCH.encode("cp1252") * 9,
        "Возы ушли на заре.\nСнег".encode()[:-1],
    ],
    ids=["stray", "marked", "joined", "cut"],
)
def test_utf8_with_stray_bytes_is_refused_at_their_line(tmp_path, content):
    with pytest.raises(InputError, match=r"a\.txt:2: the file is UTF-8, but the byte 0x"):
        read(tmp_path, "a.txt", content)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FRENCH, "cp1252"),
        (FRENCH, "mac-roman"),
        ("Возы с солью ушли на заре, и никто не вышел их проводить.", "cp1251"),
        ("运盐的马车在黎明时分离开了，没有一个人出来送行。", "gb18030"),
    ],
)
def test_an_older_encoding_is_not_taken_for_damaged_utf8(tmp_path, text, encoding):
    assert read(tmp_path, "a.txt", text.encode(encoding)).documents[0].text == text
