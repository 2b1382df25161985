import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from quasiphrase.data.analysis import Utterance
from quasiphrase.data.model import Bundle
from quasiphrase.errors import ConfigError
from quasiphrase.parsers.analysis.settings import AnalysisSettings
from quasiphrase.parsers.encoders.one_pass import layer_mixes
from quasiphrase.parsers.encoders.pieces import Pieces
from quasiphrase.parsers.encoders.transformer import FullPrecisionNetwork, SentenceEncoder
from quasiphrase.parsers.models.devices import resolve_device
from quasiphrase.parsers.models.store import encoder_folder

TEXTS = [
    "The ferry crossed the strait before dawn.",
    "Le bac a traversé le détroit avant l'aube, malgré la brume.",
    "Ninguém viu o farol.",
]
AWKWARD = [
    *TEXTS,
    "<s>",
    "<mask>",
    "ﬁn",
    "e\u0301",
    "\u00a0",
    "▁of",
    "λόγος",
    "東京",
    "\U0001fae0",
    "\t",
]
OPENING = "The procession wound past the mill, the church, the granary and the bridge, and " * 12


@pytest.fixture(scope="module")
def reference():
    return SentenceEncoder(encoder_folder())


def test_eight_bit_vectors_stay_close_to_sentence_transformers(analyse, reference):
    ours = np.array([analyse(text).vector for text in TEXTS], dtype=np.float32)
    assert (ours * reference.encode(TEXTS)).sum(axis=1).min() > 0.985


@pytest.fixture(scope="module")
def tokenizers():
    path = encoder_folder() / "tokenizer.json"
    whole = Tokenizer.from_file(str(path))
    whole.no_truncation()
    return whole, Pieces(path)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.one_of(st.text(max_size=12), st.sampled_from(AWKWARD)), max_size=6))
def test_a_tokenizer_for_some_texts_cuts_them_as_the_whole_does(tokenizers, parts):
    (whole, pieces), texts = tokenizers, ["".join(parts), " ".join(parts)]
    tokenizer, numbers = pieces.tokenizer(texts)
    assert tokenizer.get_vocab_size() < 5000
    for text in texts:
        ours, theirs = (one.encode(text, add_special_tokens=False) for one in (tokenizer, whole))
        assert ([numbers[piece] for piece in ours.ids], ours.offsets) == (
            theirs.ids,
            theirs.offsets,
        )
    assert pieces.ends == whole.encode("").ids


def test_full_precision_gives_sentence_transformers_vectors(tokenizers, reference):
    windows = [tokenizers[0].encode(text).ids for text in TEXTS]
    states = FullPrecisionNetwork(encoder_folder(), layer_mixes(12), "cpu").states(windows)
    vectors = np.array([own[-1].mean(axis=0) for own in states])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    assert vectors == pytest.approx(reference.encode(TEXTS), abs=1e-4)


def test_an_analysis_does_not_depend_on_its_batch(models, analyse):
    together = models.analyse([Utterance(text, "en") for text in [OPENING, *TEXTS]])
    alone = analyse(TEXTS[0])
    assert np.array_equal(together[1].vector, alone.vector)
    assert np.array_equal(together[1].word_vectors, alone.word_vectors)
    assert (together[1].tokens, together[1].parse) == (alone.tokens, alone.parse)


def test_the_end_of_a_long_sentence_counts(analyse, reference):
    texts = [OPENING + "the king was crowned.", OPENING + "a wolf devoured the lambs."]
    one, other = map(analyse, texts)
    assert len(one.tokens) > Bundle.load().encoder.window
    assert one.word_vectors.any(axis=1).all()
    assert one.vector.astype(float) @ other.vector < 0.995
    assert np.prod(reference.encode(texts), axis=0).sum() < 0.995


def test_word_vectors_find_translations(analyse):
    english, french = (
        analyse("The king feeds the horse."),
        analyse("Le roi nourrit le cheval.", "fr"),
    )
    nearest = (english.unit_word_vectors() @ french.unit_word_vectors().T).argmax(axis=1)
    assert [french.tokens[nearest[i]].text for i in (1, 4)] == ["roi", "cheval"]


def test_a_language_without_a_tagger_keeps_its_words_and_vectors(analyse):
    found = analyse("Rex furem absolvit.", "la")
    assert [token.lemma for token in found.tokens] == ["rex", "furem", "absolvit", "."]
    assert (found.has_tree, found.parse.status, found.word_vectors.shape) == (
        False,
        "failed",
        (4, 128),
    )
    assert "'la'" in found.parse.reason


def test_two_sentences_in_one_unit_make_one_tree(analyse):
    assert [token.head for token in analyse("It rained. We stayed at home.").tokens].count(-1) == 1


def test_unknown_settings_are_refused():
    with pytest.raises(ConfigError, match="Choose from: auto, cpu, cuda, mps"):
        AnalysisSettings(device="tpu")


def test_another_device_is_used_only_when_named_and_present(monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: True)
    assert resolve_device(AnalysisSettings().device) == "cpu"
    assert resolve_device("mps") == "mps"
    with pytest.raises(ConfigError, match="--device cpu"):
        resolve_device("cuda")
