import shutil

import pytest
from small_lexicons import offset, write_wordnet

from quasiphrase.errors import InputError
from quasiphrase.parsers.lexicon.lexicon import Lexicon
from quasiphrase.parsers.lexicon.wordnet_compiler import compile_wordnet


@pytest.fixture
def target(tmp_path):
    (tmp_path / "tables").mkdir()
    return tmp_path / "tables"


def test_nltk_s_zipped_download_is_read_with_its_translations(tmp_path, target):
    write_wordnet(tmp_path / "made" / "wordnet", "3.0")
    lists = tmp_path / "made" / "omw-1.4" / "fra"
    lists.mkdir(parents=True)
    rows = ["fra:lemma\tRafiot", "fra:def\t0\tglose", "als:lemma\tvarkë"]
    lines = ["# Mine\tfra", *(f"{offset(0)}-n\t{row}" for row in rows)]
    (lists / "wn-data-fra.tab").write_text("\n".join(lines), encoding="utf-8")
    for name in ("wordnet", "omw-1.4"):
        archive = tmp_path / "données" / "corpora" / name
        shutil.make_archive(archive, "zip", tmp_path / "made", name)

    compile_wordnet(tmp_path / "données", target)

    lexicon = Lexicon(target)
    assert lexicon.languages == ("en", "fr")
    assert lexicon.english("rafiot", "NOUN", "fr") == ("boat", "floater")
    assert lexicon.english("varkë", "NOUN", "fr") == ()
    sank, floats = (lexicon.entry(word, "VERB", "en") for word in ("sank", "floats"))
    assert lexicon.relate(sank, floats).path == "sink -antonym- float"


@pytest.mark.parametrize(
    ("file", "content", "problem"),
    [
        ("data.noun", None, "no WordNet here"),
        ("index.verb", None, "lacks index.verb"),
        ("data.verb", b"00000100 nonsense\n", "cannot read"),
        ("index.noun", b"boat n\n", "cannot read"),
        ("index.noun", b"boat n 1 0 1 0 00009999\n", "cannot read"),
    ],
)
@pytest.mark.filterwarnings("ignore:No WordNet synset")
def test_a_damaged_wordnet_is_refused(tmp_path, target, file, content, problem):
    path = write_wordnet(tmp_path / "dict") / file
    path.write_bytes(content) if content else path.unlink()
    with pytest.raises(InputError, match=problem):
        compile_wordnet(tmp_path / "dict", target)
