from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_lexicons import ASSERTIONS

from quasiphrase.data.model import Bundle
from quasiphrase.errors import ResourceError
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.links.kinds import suspect_is_broader
from quasiphrase.hybrid.links.linker import Linker
from quasiphrase.hybrid.links.model import LinkModel
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.training.alignments import AlignedPair, Tally
from quasiphrase.hybrid.training.linker import fit_link_model
from quasiphrase.parsers.lexicon.conceptnet_compiler import compile_conceptnet
from quasiphrase.parsers.lexicon.lexicon import Lexicon

SENTENCES = [
    "The miller trusted the priest.",
    "The priest trusted the miller.",
    "She hid 12 letters under the floor of the old mill.",
    "Geese leave these marshes every autumn.",
    "Rain.",
    "?!",
]


@pytest.fixture(scope="module")
def linker():
    return Scorer(lexicon=Lexicon()).linker


@pytest.fixture(scope="module")
def links(analyse, linker):
    def between(one, other, language="en", using=linker):
        suspect, source = analyse(one), analyse(other, language)
        return {
            (suspect.tokens[link.suspect].text, source.tokens[link.source].text): link
            for link in using.link(Profile(suspect), Profile(source))
        }

    return between


def test_each_link_has_its_kind_and_a_soft_one_its_path(links):
    found = links("The widow buys a spaniel.", "The widows purchased a dog.")
    assert {words: (link.kind, link.path) for words, link in found.items()} == {
        ("The", "The"): ("same", ""),
        ("widow", "widows"): ("inflected", ""),
        ("buys", "purchased"): ("synonym", "buy -synonym- purchase"),
        ("a", "a"): ("same", ""),
        ("spaniel", "dog"): ("broader", "spaniel -broader- dog"),
    }


@pytest.mark.parametrize(
    ("one", "other", "words", "kind"),
    [
        ("They died for liberty.", "They died for freedom.", "liberty freedom", "synonym"),
        ("He walketh alone.", "He walks alone.", "walketh walks", "inflected"),
        ("Fire destroyed it.", "Its destruction by fire.", "destroyed destruction", "related"),
        ("The abbot loves the town.", "The abbot hates the town.", "loves hates", "opposite"),
        ("Rents rose last year.", "Rents fell last year.", "rose fell", "opposite"),
        ("He left before dawn.", "He left after dawn.", "before after", "opposite"),
        ("The door was bolted.", "The door was unbolted.", "bolted unbolted", "opposite"),
        ("He had 5 mules.", "He had five mules.", "5 five", "synonym"),
    ],
)
def test_kinds(links, one, other, words, kind):
    assert links(one, other)[tuple(words.split())].kind == kind


def test_a_broader_link_says_which_side_is_broader(links):
    narrow, broad = "She fed the horse.", "She fed the animal."
    assert not suspect_is_broader(links(narrow, broad)["horse", "animal"])
    assert suspect_is_broader(links(broad, narrow)["animal", "horse"])


@pytest.mark.parametrize(
    ("one", "other", "language", "wanted"),
    [
        (SENTENCES[0], SENTENCES[1], "en", {("miller", "miller"), ("priest", "priest")}),
        ("He robbed her.", "She robbed him.", "en", {("He", "him"), ("her", "She")}),
        ("The king fears the people.", "Le peuple craint le roi.", "fr", {("king", "roi")}),
    ],
)
def test_swapped_actors_keep_their_twins(links, one, other, language, wanted):
    actors = {word for word, _ in wanted}
    assert {words for words in links(one, other, language) if words[0] in actors} == wanted


@pytest.mark.parametrize(
    ("other", "language", "sold", "boat"),
    [
        ("Le vieux marin a vendu son bateau.", "fr", "vendu", "bateau"),
        ("O velho marinheiro vendeu o seu barco.", "pt", "vendeu", "barco"),
        ("De oude zeeman verkocht zijn schip.", "nl", "verkocht", "schip"),
    ],
)
def test_links_across_languages(links, other, language, sold, boat):
    found = links("The old sailor sold his boat.", other, language)
    assert found["sold", sold].kind == found["boat", boat].kind == "translated"


def test_other_names_numbers_and_things_are_not_linked(links):
    found = links("Martha took 12 horses to Lisbon.", "Edmund took 15 pianos to Vienna.")
    assert set(found) == {("took", "took"), ("to", "to")}


def test_unrelated_sentences_have_few_links(links):
    assert len(links(SENTENCES[2], SENTENCES[3])) <= 1


def test_conceptnet_names_a_path_that_wordnet_lacks(links, tmp_path):
    (tmp_path / "dump").write_text(ASSERTIONS, encoding="utf-8")
    compile_conceptnet(tmp_path / "dump", tmp_path / "table", ["en", "fr"])
    linker = Scorer(lexicon=Lexicon(conceptnet=tmp_path / "table")).linker
    found = links("He lost his umbrella in the city.", "Il a perdu son pébroc.", "fr", linker)
    assert found["umbrella", "pébroc"].path == "umbrella -Synonym- pébroc (ConceptNet)"
    assert (
        links("The city fell.", "The town fell.", "en", linker)["city", "town"].kind != "opposite"
    )


def test_a_sentence_without_tokens_has_no_links(analyse, linker):
    whole = analyse("Rain.")
    empty = replace(whole, tokens=(), word_vectors=whole.word_vectors[:0])
    assert (
        linker.link(Profile(empty), Profile(whole))
        == linker.link(Profile(whole), Profile(empty))
        == ()
    )


def test_a_very_long_list_of_one_word_stays_within_bounds(analyse, linker):
    rain = analyse("Rain.")
    vectors = rain.word_vectors[:1].repeat(400, axis=0)
    deluge = replace(rain, tokens=rain.tokens[:1] * 400, word_vectors=vectors)
    assert len(linker.candidates(Profile(deluge), Profile(deluge)).rows) < 60_000
    assert len(linker.link(Profile(deluge), Profile(deluge))) == 400


@given(st.sampled_from(SENTENCES), st.sampled_from(SENTENCES))
def test_links_are_ordered_distinct_and_between_words(analyse, linker, one, other):
    suspect, source = analyse(one), analyse(other)
    found = linker.link(Profile(suspect), Profile(source))
    assert [link.suspect for link in found] == sorted(link.suspect for link in found)
    assert len({link[:2] for link in found}) == len(found)
    assert all(0 < link.strength <= 1 for link in found)
    assert all(bool(link.path) for link in found if link.kind not in ("same", "inflected"))
    if one == other:
        words = [place for place, token in enumerate(suspect.tokens) if token.pos != "PUNCT"]
        assert [link[:3] for link in found] == [(place, place, "same") for place in words]


def test_scoring_leaves_out_short_words_and_possible_links(analyse):
    sentence = analyse("the miller trusted the priest")
    pair = AlignedPair.of(sentence, sentence, [(0, 0), (1, 1), (2, 2)], [(4, 4)])
    tally = Tally()
    tally.add(pair, {(1, 1), (3, 0), (4, 4), (1, 4)})
    assert (tally.right, tally.made, tally.wanted, tally.f1) == (1, 2, 2, 0.5)


def test_a_fitted_model_learns_its_alignments_and_can_be_stored(analyse, tmp_path):
    sentences = [analyse(text) for text in SENTENCES[:4]]
    pairs = 30 * [
        AlignedPair.of(one, one, [(i, i) for i in range(len(one.text.split()))])
        for one in sentences
    ]
    scale = Bundle.load().cosines.words
    (tmp_path / "links").write_bytes(fit_link_model(pairs, pairs[:4], scale).to_bytes())
    model = LinkModel.load(tmp_path / "links")
    grid = Linker(Lexicon(), model, scale).candidates(Profile(sentences[2]), Profile(sentences[2]))
    chances, diagonal = model.chances(grid), grid.rows == grid.columns
    assert chances[diagonal].min() > 0.5 > chances[~diagonal].max()


def test_damaged_coefficients_are_refused(tmp_path):
    (tmp_path / "links").write_bytes(Bundle.load().linker.read_bytes()[:500])
    with pytest.raises(ResourceError, match="damaged"):
        LinkModel.load(tmp_path / "links")
