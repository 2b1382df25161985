"""A document is read as it is shown or printed."""

import pytest
from book_files import cleans, epub, read, zipped

from quasiphrase.errors import InputError

SEEN = "The carts left at dawn."
NOTED = [(SEEN, "body"), ("Six of them.", "notes"), ("Snow closed the pass.", "body")]


def parts(corpus):
    return [(sentence.clean, sentence.part) for sentence in corpus.sentences]


def around(markup):
    return f"<p>The carts {markup}left at dawn.</p>"


@pytest.mark.parametrize(
    "page",
    [
        around("<del>never</del>"),
        around("<s>never</s>"),
        around('<span style="color: red; DISPLAY : none">never</span>'),
        around('<span style="visibility:hidden">never</span>'),
        around("<video>never</video><dialog>never</dialog>"),
        "<style>p > .x, #y {display: none}</style>" + around('<i class="x">never</i>'),
        "<style>@media screen {i {display: none}}</style>" + around("<i>never</i>"),
        "<style>i {display: none !important}</style>" + around('<i style="display:inline">no</i>'),
        "<style>p.a {display: block} p {display: none}</style><p>No.</p><p class=a>" + SEEN,
        "<style>@media print {p {display: none}} body {display: none}</style>" + around(""),
        "<style>p::first-letter {visibility: hidden} p:odd!{display: none}</style>" + around(""),
        f'<p hidden="until-found">{SEEN}</p>',
        '<p><img alt="T" src="t.png">he carts left at dawn.</p>',
        f'<p><img alt="T" src="t.png">{SEEN}</p>',
    ],
)
def test_html(tmp_path, page):
    assert cleans(read(tmp_path, "a.html", page)) == [SEEN]


def test_a_page_that_is_mostly_hidden_says_so(tmp_path):
    corpus = read(tmp_path, "a.html", f"<p>{SEEN}</p><p hidden>{SEEN} {SEEN}</p>")
    assert cleans(corpus) == [SEEN]
    assert "most of the page is hidden" in corpus.warnings[0]


def test_hidden_page_numbers_and_notes_still_count(tmp_path):
    page = (
        f'<style>.pagenum, aside {{display: none}}</style><p><span class="pagenum">7</span>{SEEN}'
        '</p><aside role="doc-footnote">Six of them.</aside>'
    )
    corpus = read(tmp_path, "a.html", page)
    assert (parts(corpus), corpus.sentences[0].location.page) == (NOTED[:2], "7")


def test_epub_is_xml_with_style_sheets(tmp_path):
    page = (
        '<link rel="stylesheet" href="../a.css"/><del/><div>The <![CDATA[carts]]> <b>never</b>'
        '<aside epub:type="footnote"><p>Six of them.</p></aside> left at dawn.</div>'
        "<p>Snow closed the pass.</p>"
    )
    book = epub([page], extra={"b/a.css": "b {display: none}"})
    assert parts(read(tmp_path, "a.epub", book)) == NOTED


def run(text, looks=""):
    return f"<w:r><w:rPr>{looks}</w:rPr><w:t>{text}</w:t></w:r>"


def field(step):
    data = "<w:fldData>QUJD</w:fldData>"
    return f'<w:r><w:fldChar w:fldCharType="{step}">{data}</w:fldChar></w:r>'


def word_file(body, notes=""):
    styles = (
        '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Heir"><w:basedOn w:val="Secret"/></w:style>'
    )
    members = {"document": body, "styles": styles, "footnotes": notes}
    return zipped(
        {f"word/{k}.xml": f'<w:{k} xmlns:w="urn:w">{v}</w:{k}>' for k, v in members.items()}
    )


@pytest.mark.parametrize(
    "middle",
    [
        run("never", "<w:vanish/>") + run("left"),
        run("never", "<w:strike/>") + run("left", '<w:vanish w:val="0"/><w:webHidden/>'),
        run("never", '<w:rStyle w:val="Heir"/>') + run("left"),
        field("begin") + run("IF 1") + field("separate") + run("left") + field("end"),
        field("begin") + run("XE salt") + field("end") + run("left"),
        field("begin") + run("left"),
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Click here')}</w:sdt>" + run("left"),
        f"<w:r><w:ruby><w:rt>{run('gone')}</w:rt>{run('left')}</w:ruby></w:r>",
    ],
    ids=range(8),
)
def test_docx(tmp_path, middle):
    body = f"<w:p>{run('The carts ')}{middle}{run(' at dawn.')}</w:p>"
    assert cleans(read(tmp_path, "a.docx", word_file(body))) == [SEEN]


@pytest.mark.parametrize("joint", ['<w:framePr w:dropCap="drop"/>', "<w:rPr><w:del/></w:rPr>"])
def test_docx_paragraphs_that_print_as_one(tmp_path, joint):
    body = f"<w:p><w:pPr>{joint}</w:pPr>{run('T')}</w:p><w:p>{run(SEEN[1:])}</w:p>"
    assert cleans(read(tmp_path, "a.docx", word_file(body))) == [SEEN]


def test_a_docx_note_follows_its_call_and_is_deleted_with_it(tmp_path):
    calls = [f'<w:r><w:footnoteReference w:id="{number}"/></w:r>' for number in (1, 2)]
    notes = "".join(
        f'<w:footnote w:id="{number}"><w:p>{run(text)}</w:p></w:footnote>'
        for number, text in enumerate(["Six of them.", "Or was it seven?"], 1)
    )
    body = (
        f"<w:p>{run(SEEN[:9])}{calls[0]}{run(SEEN[9:])}<w:del>{calls[1]}</w:del></w:p>"
        f"<w:p>{run('Snow closed the pass.')}</w:p>"
    )
    assert parts(read(tmp_path, "a.docx", word_file(body, notes))) == NOTED


ODF = 'xmlns:office="o" xmlns:text="t" xmlns:style="s"'
ODT_BODY = """<office:automatic-styles>
  <style:style style:name="T1"><style:text-properties text:display="none"/></style:style>
</office:automatic-styles><office:body><office:text>
  <text:tracked-changes><text:p>It was deleted.</text:p></text:tracked-changes>
  <text:table-of-content><text:p>The marsh and its ways.</text:p></text:table-of-content>
  <text:h text:outline-level="1">The Marsh</text:h>
  <text:p>The<text:s/>carts<text:note><text:note-citation>1</text:note-citation><text:note-body
    ><text:p>Six of them.</text:p></text:note-body></text:note> <text:span text:style-name="T1"
    >never</text:span>left<office:annotation><text:p>Check.</text:p></office:annotation
    > at dawn.</text:p>
  <text:section text:display="none"><text:p>It is a draft.</text:p></text:section>
  <text:p><text:hidden-paragraph text:is-hidden="true"/>It is for the printer.</text:p>
  <text:list><text:list-item><text:p>Snow closed the pass.</text:p></text:list-item></text:list>
</office:text></office:body>"""
ODT_META = "<office:meta><title>Salt Roads</title><creator>Ann Carter</creator></office:meta>"


@pytest.mark.parametrize("flat", [False, True])
def test_odt(tmp_path, flat):
    def part(content):
        return f'<?xml version="1.0"?><office:document {ODF}>{content}</office:document>'

    packed = zipped({"content.xml": part(ODT_BODY), "meta.xml": part(ODT_META)})
    corpus = read(tmp_path, *(("a.fodt", part(ODT_META + ODT_BODY)) if flat else ("a.odt", packed)))
    assert parts(corpus) == NOTED
    assert {sentence.location.chapter for sentence in corpus.sentences} == {"The Marsh"}
    assert (corpus.documents[0].author, corpus.documents[0].title) == ("Ann Carter", "Salt Roads")


@pytest.mark.parametrize(
    ("members", "message"),
    [({"META-INF/manifest.xml": "<encryption-data/>"}, "password"), ({}, "is not a text")],
)
def test_opendocument_refusals(tmp_path, members, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, "a.odt", zipped({"content.xml": "<a/>", **members}))
