import gzip
import io

import docx
import pytest
from book_files import cleans, epub, pdf, read, tei, zipped

from quasiphrase.errors import InputError

FIRST, SECOND, THIRD = "The carts left at dawn.", "They were heavy.", "Snow closed the pass."
PAGE_ONE = f"<h2>The Marsh</h2><p>The <i>carts</i> left\n at dawn.<sup>1</sup> {SECOND}</p>"
PAGE_TWO = f"<h2>The Pass</h2><p>{THIRD}</p>"


def word_file(build):
    document = docx.Document()
    build(document)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def word_book(document):
    document.core_properties.author, document.core_properties.title = "Ann Carter", "Salt Roads"
    document.add_heading("The Marsh")
    document.add_paragraph("The car").add_run(f"ts left at dawn. {SECOND}").italic = True
    document.add_heading("The Pass")
    document.add_table(1, 1).cell(0, 0).text = THIRD
    document.sections[0].header.paragraphs[0].text = "Draft of the third of May."


BOOKS = {
    "book.HTM": lambda: (
        '<html><head><title>Salt Roads</title><meta name="author" content="Ann Carter">'
        f"<script>var a = 1;</script></head><body><nav>Home page.</nav>{PAGE_ONE}{PAGE_TWO}"
    ),
    "book.epub": lambda: epub(
        [PAGE_ONE, PAGE_TWO], "<dc:title>Salt Roads</dc:title><dc:creator>Ann Carter</dc:creator>"
    ),
    "book.xml": lambda: tei(
        f"<body><div><head>The Marsh</head><p>{FIRST} {SECOND}</p></div>"
        f"<div><head>The Pass</head><p>{THIRD}</p></div></body>",
        "<titleStmt><title>Salt Roads</title><author>Ann Carter</author></titleStmt>",
    ),
    "book.docx": lambda: word_file(word_book),
    "book.md": lambda: (
        '--- \ntitle: "Salt Roads"\nauthor: Ann Carter\n---\n# The Marsh\n\n'
        f"The **carts** left\nat [dawn](http://example.org). {SECOND}\n\n# The Pass\n\n{THIRD}\n"
    ),
    "book.pdf": lambda: pdf(
        [[(16, "The Marsh"), "The carts left", f"at dawn. {SECOND}"], [(16, "The Pass"), THIRD]],
        "/Title (Salt Roads) /Author (Ann Carter)",
    ),
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("name", BOOKS)
def test_every_format_gives_the_same_sentences(tmp_path, name, packed):
    content = BOOKS[name]()
    if packed:
        name += ".gz"
        content = gzip.compress(content.encode() if isinstance(content, str) else content)
    corpus = read(tmp_path, name, content)
    assert [(s.clean, s.location.chapter) for s in corpus.sentences] == [
        (FIRST, "The Marsh"),
        (SECOND, "The Marsh"),
        (THIRD, "The Pass"),
    ]
    book = corpus.documents[0]
    assert (book.author, book.title, book.extracted) == ("Ann Carter", "Salt Roads", True)


def test_html_pages_notes_and_contents(tmp_path):
    links = "".join(f'<li><a href="#c{n}">The way to town {n}</a></li>' for n in range(3))
    corpus = read(
        tmp_path,
        "book.html",
        f'<ul>{links}</ul><p><span class="pagenum">[Pg 7]</span>The carts<a href="#n1">[1]</a> '
        'left at <span class="pagenum" title="8">8</span>dawn. Fish &amp; salt were dear.</p>'
        '<ul><li>dry salt</li><li><p>wet rope</p></li></ul><div class="footnote">Six carts.</div>',
    )
    assert [(s.clean, s.location.page, s.part) for s in corpus.sentences] == [
        (FIRST, "7", "body"),
        ("Fish & salt were dear.", "8", "body"),
        ("dry salt", "8", "body"),
        ("wet rope", "8", "body"),
        ("Six carts.", "8", "notes"),
    ]


def test_tei_apparatus(tmp_path):
    body = """<front><p>The editor thanks his aunt.</p></front><body><div type="book" n="2">
        <pb n="7"/><p>The <choice><sic>cats</sic><corr>carts</corr></choice><note>Six of
        them.</note> left <del>late</del> at <pb n="8"/><fw>SALT ROADS</fw> dawn. They
        were hea
        <lb break="no"/>vy.</p>
        <sp><speaker>Carter</speaker><l n="40">Snow <app><lem>closed</lem><rdg>shut</rdg></app></l>
        <l>the pass.</l></sp></div></body><back><p>Printed in the hills.</p></back>"""
    header = "<sourceDesc><bibl><date>1868</date></bibl></sourceDesc>"
    corpus = read(tmp_path, "book.xml", tei(body, header))
    assert [(s.clean, s.part, str(s.location)) for s in corpus.sentences] == [
        ("The editor thanks his aunt.", "front", ""),
        (FIRST, "body", "Book 2, p. 7"),
        (SECOND, "body", "Book 2, p. 8"),
        ("Six of them.", "notes", "Book 2, p. 7"),
        (THIRD, "body", "Book 2, p. 8, lines 40–41"),
        ("Printed in the hills.", "back", "p. 8"),
    ]
    assert corpus.documents[0].date == "1868"


def test_xml_entities_are_never_fetched(tmp_path):
    secret = tmp_path / "other.txt"
    secret.write_text("hidden words")
    doctype = (
        f'<!DOCTYPE TEI SYSTEM "t.dtd" [<!ENTITY x SYSTEM "{secret.as_uri()}"><!ENTITY c "carts">]>'
    )
    corpus = read(tmp_path, "a.xml", tei("<p>The &c; left &x; the caf&eacute;.</p>", "", doctype))
    assert cleans(corpus) == ["The carts left the café."]


def test_word_notes_and_tracked_changes(tmp_path):
    def part(root, content):
        return f'<w:{root} xmlns:w="urn:w">{content}</w:{root}>'

    body = (
        "<w:p><w:r><w:t>The carts left </w:t></w:r><w:del><w:r><w:delText>late</w:delText></w:r>"
        "</w:del><w:ins><w:r><w:t>at dawn.</w:t><w:footnoteReference/></w:r></w:ins></w:p>"
    )
    note = "<w:footnote><w:p><w:r><w:t> Six of them.</w:t></w:r></w:p></w:footnote>"
    parts = {"word/document.xml": part("document", body), "word/footnotes.xml": part("f", note)}
    corpus = read(tmp_path, "a.docx", zipped(parts))
    assert [(s.clean, s.part) for s in corpus.sentences] == [
        (FIRST, "body"),
        ("Six of them.", "notes"),
    ]


def test_markdown_lines_notes_and_code(tmp_path):
    text = f"# Salt\n\n{FIRST}[^1]\n{SECOND}\n\n```\nrun(1)\n```\n\n[^1]: Six carts.\n"
    corpus = read(tmp_path, "a.md", text)
    assert [(s.clean, s.location.line, s.part) for s in corpus.sentences] == [
        (FIRST, 3, "body"),
        (SECOND, 4, "body"),
        ("Six carts.", 10, "notes"),
    ]


def test_pdf_pages_running_heads_and_footnotes(tmp_path):
    pages = [
        ["Salt Roads", "The carts left at dawn. They were hea-", "vy. Snow closed", "41"],
        ["Salt Roads", "the pass. The men went", (8, "1 It is a tunnel now."), "42"],
        ["Salt Roads", "home on foot.", "43"],
    ]
    corpus = read(tmp_path, "a.pdf", pdf(pages))
    assert [(s.clean, s.location.page, s.part) for s in corpus.sentences] == [
        (FIRST, "41", "body"),
        (SECOND, "41", "body"),
        (THIRD, "41", "body"),
        ("The men went home on foot.", "42", "body"),
        ("It is a tunnel now.", "42", "notes"),
    ]


def test_a_partly_scanned_pdf_names_its_unread_pages(tmp_path):
    corpus = read(tmp_path, "a.pdf", pdf([[FIRST], None]))
    assert cleans(corpus) == [FIRST]
    assert "1 of 2 pages have no text and need OCR: 2" in corpus.warnings[0]


LOCK = {"META-INF/encryption.xml": '<e><CipherReference URI="b/text/p%200.xhtml"/></e>'}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b"\xef\xbb\xbf \r\n", "empty"),
        ("a.txt", bytes(range(256)) * 8, "binary"),
        ("a.txt.gz", gzip.compress(b"The carts left." * 50)[:-12], "damaged"),
        ("a.md", "[link]: http://example.org", "no sentences"),
        ("a.csv", "id,text\n", "no sentences"),
        ("a.pdf", pdf([None, None]), "needs OCR"),
        ("a.pdf", b"%PDF-1.4 and no more", "damaged"),
        ("a.epub", epub(["<p>Salt.</p>"])[:-40], "damaged"),
        ("a.epub", (book := epub(["<p>Salt.</p>"]))[:60] + book[90:], "damaged"),
        ("a.epub", epub(["<p>Salt.</p>"], extra=LOCK), "DRM"),
        ("a.docx", b"Plain words.", "is not the .docx"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(50), "save it as DOCX"),
        ("a.zip", zipped({"a.txt": "Salt."}), "unpack it"),
        ("a.xml", "<TEI>\n<text></TEI>", r"a\.xml:2: the XML is not well formed"),
        ("a.xml", "<recipes/>", "not TEI"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, content)
