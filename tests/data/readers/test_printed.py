"""PDF, ALTO and hOCR, in which the places of words tell what they are."""

import io
import textwrap
import zlib

import pypdfium2
import pytest
from book_files import cleans, pdf, read, zipped
from scans import BOOK, READ, alto, hocr, placed

from quasiphrase.errors import LimitError
from quasiphrase.unpacking import HARMLESS_BYTES

PROSE = [
    "The carts left the marsh at dawn and took the lower road to the hills.",
    "They were heavy with salt and the oxen went slowly in the heat.",
    "Snow had closed the pass by the time that they came to the foot of it.",
    "The men sold what they could in the village and went home on foot.",
    "Nobody in the town below would believe a word of what they told.",
    "The salt lay under the snow until the shepherds found it in May.",
]


def column(sentences, x, top=0):
    lines = textwrap.wrap(" ".join(sentences), 28)
    return [(11, line, x, top + 14 * row) for row, line in enumerate(lines)]


def read_pdf(folder, *pages):
    return read(folder, "a.pdf", pdf(pages))


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("order", [lambda x: x[3], lambda x: x[2]], ids=["rows", "columns"])
def test_columns_under_a_line_that_spans_them(tmp_path, count, order):
    share = len(PROSE) // count
    columns = [column(PROSE[n * share : (n + 1) * share], 50 + 170 * n, 30) for n in range(count)]
    lines = sorted((line for lines in columns for line in lines), key=order)
    opening = "This is what the carter told the judge when he was asked about the salt."
    assert cleans(read_pdf(tmp_path, [(11, opening, 50, 0), *lines])) == [opening, *PROSE]


def test_columns_that_are_stored_backwards(tmp_path):
    assert cleans(read_pdf(tmp_path, column(PROSE[3:], 300) + column(PROSE[:3], 50))) == PROSE


def test_a_page_that_is_turned(tmp_path):
    book = pypdfium2.PdfDocument(pdf([column(PROSE, 50)]))
    page = book[0]
    for line in page.get_objects():
        line.transform(pypdfium2.PdfMatrix().rotate(90).translate(0, 700))
    page.gen_content()
    book.save(saved := io.BytesIO())
    assert cleans(read(tmp_path, "a.pdf", saved.getvalue())) == PROSE


def test_side_notes_and_line_numbers_stay_out_of_the_text(tmp_path):
    sides = [(8, "Of the", 20, 14), (8, "salt trade.", 20, 28), (11, "5", 300, 56)]
    corpus = read_pdf(tmp_path, sorted(column(PROSE, 72) + sides, key=lambda x: (x[3], x[2])))
    assert cleans(corpus) == PROSE
    assert corpus.documents[0].omitted_words() == {"marginal notes": 4, "numbering": 1}


@pytest.mark.parametrize(
    ("initial", "rest", "whole"),
    [("S", "even", "Seven"), ("A", "fter", "After"), ("A", "dozen", "A dozen")],
)
@pytest.mark.parametrize("place", [0, 2, 3])
def test_a_drop_capital(tmp_path, initial, rest, whole, place):
    lines = [f"{rest} carts had left the", "marsh the snow fell", "on the pass."]
    page = [(11, line, 104, 14 * row) for row, line in enumerate(lines)]
    page.insert(place, (46, initial, 72, 28))
    assert cleans(read_pdf(tmp_path, page)) == [
        f"{whole} carts had left the marsh the snow fell on the pass."
    ]


def test_loose_accents(tmp_path):
    drawn = [("´", 74, -3), ("Elise va au d", 72, 0), ("´", 136, 0), ("ejeuner du gar", 135, 0)]
    drawn += [("con `ce soir'.", 204, 0), ("¸", 205, 0)]
    corpus = read_pdf(tmp_path, [(11, *line) for line in drawn])
    assert cleans(corpus) == ["Élise va au déjeuner du garçon `ce soir'."]


@pytest.mark.parametrize(
    ("text", "x", "mark", "rest", "expected"),
    [
        ("It froze in 1784.", 150, "12", "The men left.", ["It froze in 1784.", "The men left."]),
        ("It froze in 1784", 147, "3", "and they left.", ["It froze in 1784 and they left."]),
        ("It froze on the 2", 149, "nd", "of May.", ["It froze on the 2nd of May."]),
        ("It covers 9 km", 141, "2", "of marsh.", ["It covers 9 km2 of marsh."]),
    ],
)
def test_raised_marks(tmp_path, text, x, mark, rest, expected):
    page = [(11, text, 72, 0), (7, mark, x, -4), (11, rest, x + 12, 0)]
    assert cleans(read_pdf(tmp_path, page)) == expected


@pytest.mark.parametrize("end", ["the abbey, whose", "the abbey."])
def test_a_note_that_runs_over(tmp_path, end):
    rest = "monks sold it." if end[-1] != "." else "Its monks sold it."
    corpus = read_pdf(
        tmp_path,
        [*PROSE[:2], (8, f"1 The marsh belonged to {end}", 72, 600)],
        [
            PROSE[2],
            "The men sold what they could",
            (8, rest, 72, 600),
            (8, "2 So he says.", 72, 610),
        ],
        ["in the village and went home on foot."],
    )
    notes = [s for s in corpus.sentences if s.part == "notes"]
    assert cleans(corpus)[: -len(notes)] == PROSE[:4]
    assert " ".join(s.clean for s in notes) == f"The marsh belonged to {end} {rest} So he says."
    assert (notes[0].location.page, notes[-1].location.page) == ("1", "2")


def test_a_quotation_in_small_type_at_the_foot_is_no_note(tmp_path):
    first = [*PROSE[:2], (8, "1 It is a tunnel now.", 72, 600)]
    corpus = read_pdf(tmp_path, first, [PROSE[2], "He wrote:", (8, PROSE[3], 72, 40)], [PROSE[4]])
    assert [s.clean for s in corpus.sentences if s.part == "notes"] == ["It is a tunnel now."]


def test_a_stream_that_unpacks_to_a_huge_one_is_refused(tmp_path):
    stream = b"\n9 0 obj\n<< >>\nstream\n" + zlib.compress(b" " * (HARMLESS_BYTES + 1))
    with pytest.raises(LimitError, match="16 MB unpacked"):
        read(tmp_path, "a.pdf", pdf([PROSE]) + stream)


@pytest.mark.parametrize(("name", "write"), [("a.xml", alto), ("a.hocr", hocr), ("a.html", hocr)])
def test_a_scan_has_pages_heads_hyphens_catchwords_and_notes(tmp_path, name, write):
    assert placed(read(tmp_path, name, write(BOOK))) == READ


def test_a_zip_of_pages_is_one_book(tmp_path):
    pages = {f"alto/{n}.xml": alto([page]) for n, page in reversed(list(enumerate(BOOK, 9)))}
    assert placed(read(tmp_path, "a.zip", zipped({"mets.xml": "<mets/>", **pages}))) == READ


def test_alto_without_places_and_with_a_printed_number(tmp_path):
    lines = (
        '<String CONTENT="They"/><String CONTENT="were"/><String CONTENT="hea"'
        ' SUBS_TYPE="HypPart1" SUBS_CONTENT="heavy"/></TextLine><TextLine><String CONTENT="vy."'
        ' SUBS_TYPE="HypPart2" SUBS_CONTENT="heavy"><ALTERNATIVE>ry</ALTERNATIVE></String>'
    )
    page = f'<alto><Page PRINTED_IMG_NR="xii"><TextLine>{lines}</TextLine></Page></alto>'
    assert placed(read(tmp_path, "a.xml", page)) == [("They were heavy.", "xii", "body")]


def test_hocr_without_words_and_with_other_readings(tmp_path):
    page = (
        '<html><div class="ocr_page" title="lpageno 7"><span class="ocr_line">They were <span'
        ' class="alternatives"><ins>heavy</ins><del>heady</del></span>.</span></div></html>'
    )
    assert placed(read(tmp_path, "a.html", page)) == [("They were heavy.", "7", "body")]
