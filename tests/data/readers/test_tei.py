import pytest
from book_files import cleans, read


def tei(body, title="Salt", author="Ann Carter"):
    stated = f"<title>{title}</title><author>{author}</author>"
    header = f"<fileDesc><titleStmt>{stated}</titleStmt></fileDesc>"
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader>'
        f"<text><body>{body}</body></text></TEI>"
    )


@pytest.mark.parametrize(
    "words",
    [
        "ca<choice>\n <sic>t</sic>\n <corr>r</corr>\n</choice>ts",
        "ca<subst>\n <del>t</del>\n <add>r</add>\n</subst>ts",
        "<app><rdgGrp><rdg>cats</rdg></rdgGrp><rdgGrp><lem>carts</lem></rdgGrp></app>",
        "<app><lem>carts</lem><wit>A B</wit><rdg>cats</rdg><witDetail>blot</witDetail></app>",
        "<app><rdg wit='#A'>carts</rdg><rdg wit='#B'>cats</rdg></app>",
        "<app><lem><choice><abbr>c.</abbr><expan>carts</expan></choice></lem><rdg>x</rdg></app>",
        "<restore><del>carts</del></restore>",
        "<delSpan spanTo='#e'/>old <hi>grey</hi> <hi>ox<anchor xml:id='e'/>carts</hi>",
        "<metamark>*</metamark>carts",
        "ca<lb break='no'/>\nrts",
    ],
)
def test_only_the_reading_text_is_read(tmp_path, words):
    corpus = read(tmp_path, "a.xml", tei(f"<p>The {words} left at dawn.</p>"))
    assert cleans(corpus) == ["The carts left at dawn."]


def test_each_member_of_a_corpus_has_its_own_author(tmp_path):
    members = tei("<p>The carts left.</p>") + tei(
        "<p>The snow came.</p>", "SNOW: an electronic edition", "Drover, Ben (1800-1850)"
    )
    corpus = read(tmp_path, "a.xml", f"<teiCorpus>{members}</teiCorpus>")
    assert [(d.name[-7:], d.author, d.title) for d in corpus.documents] == [
        ("a.xml#1", "Ann Carter", "Salt"),
        ("a.xml#2", "Ben Drover", "Snow"),
    ]


def test_verse_runs_to_its_stop_and_is_counted_between_numbers(tmp_path):
    body = """<div type="book" n="2"><lg><l>The heron stands</l><l>beside the weir</l></lg>
        <lg><l>Until the cold is near.</l><l>The river runs</l>
        <l n="15">and night comes on. 15</l><l>The light is gone.</l></lg>
        <p>So it ends.</p></div>"""
    assert [
        (s.quoted(" / "), str(s.location)) for s in read(tmp_path, "a.xml", tei(body)).sentences
    ] == [
        ("The heron stands / beside the weir / Until the cold is near.", "Book 2, lines 11–13"),
        ("The river runs / and night comes on.", "Book 2, lines 14–15"),
        ("The light is gone.", "Book 2, line 16"),
        ("So it ends.", "Book 2"),
    ]


def test_a_play_with_the_line_breaks_of_two_editions(tmp_path):
    body = """<div1 type="act" n="1"><head>ACT I</head><div2 type="scene" n="2">
        <stage>Enter MILLICENT and CARTERET.</stage><lb ed="G"/><lb ed="F" n="301"/>
        <sp><speaker>Mil.</speaker><l>Whoever lends his <lb ed="F" n="302"/>horses to the tide
        <stage>She shuts the door.</stage><lb ed="G"/><lb ed="F" n="303"/></l>
        <l part="I">Will walk to market.<lb ed="G"/><lb ed="F" n="304"/></l></sp>
        <sp><speaker>Cart.</speaker><l part="F">So I hear.<lb ed="G" n="3"/></l></sp>
        <sp who="#boy"><p>The water is at the door, and I <lb ed="G"/><lb ed="F" n="305"/>cannot
        swim.</p></sp></div2></div1>"""
    sentences = read(tmp_path, "a.xml", tei(body)).sentences
    assert [(s.speaker, s.quoted(" / "), s.location.lines) for s in sentences] == [
        ("Millicent", "Whoever lends his horses to the tide / Will walk to market.", "lines 1–2"),
        ("Carteret", "So I hear.", "line 2"),
        ("Boy", "The water is at the door, and I cannot swim.", "lines 3–4"),
    ]
    assert {s.location.chapter for s in sentences} == {"Act I, Scene 2"}


def test_a_count_that_disagrees_with_the_edition_gives_a_range(tmp_path):
    body = '<l n="10">It is day.</l><l>It is noon.</l><l n="13">It is night.</l>'
    found = [s.location.lines for s in read(tmp_path, "a.xml", tei(body)).sentences]
    assert found == ["line 10", "lines 11–12", "line 13"]


def test_divisions_from_attributes_and_milestones(tmp_path):
    body = """<div type="edition" n="urn:x:y"><div type="textpart" subtype="book" n="1"><p>
        <milestone unit="chapter" n="4"/><milestone unit="section" n="1"/>The carts left.
        <milestone unit="section" n="2"/>The tide rose. <milestone unit="chapter" n="5"/>Snow fell.
        </p></div><div type="chapter"><head>IX</head><p>Spring came.</p></div></div>"""
    assert [s.location.chapter for s in read(tmp_path, "a.xml", tei(body)).sentences] == [
        "Book 1, Chapter 4, § 1",
        "Book 1, Chapter 4, § 2",
        "Book 1, Chapter 5",
        "Chapter IX",
    ]
