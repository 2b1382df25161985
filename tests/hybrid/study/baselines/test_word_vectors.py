import gzip

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from study_data import SOURCES

from quasiphrase.data.analysis import Utterance
from quasiphrase.errors import InputError
from quasiphrase.hybrid.study.baselines.pooling import (
    PooledWords,
    WordCounts,
    vocabulary,
    words,
)
from quasiphrase.hybrid.study.baselines.word_vectors import (
    read_word_vectors,
    train_word_vectors,
)

AXES = dict(zip(("the", "mill", "comet"), np.eye(3, dtype=np.float32), strict=True))
BACKGROUND = [Utterance(text, "en") for text in ("the mill", "the the", "The inn")]


def pooled(pooling, text):
    return PooledWords(AXES, pooling, BACKGROUND).encode([Utterance(text, "en")])[0]


def test_poolings_worked_by_hand():
    rare = 1 + np.log(4 / 2)
    assert pooled("mean", "The mill, the moon") == pytest.approx([2 / 3, 1 / 3, 0])
    assert pooled("tfidf", "The mill, the") == pytest.approx(np.array([2, rare, 0]) / (2 + rare))
    assert pooled("idf", "The mill, the") == pytest.approx(np.array([1, rare, 0]) / (1 + rare))
    assert not pooled("idf", "moon").any()


@pytest.mark.parametrize("pooling", ["tfidf", "idf", "sif"])
def test_a_word_missing_from_the_counts_weighs_most(pooling):
    assert pooled(pooling, "the mill comet").argmax() == 2


def test_sif_removes_the_first_component():
    counts = WordCounts(sentence.text for sentence in BACKGROUND)
    the, mill = counts.sif("the"), counts.sif("mill")
    assert mill == pytest.approx(0.001 / (0.001 + 1 / 6))
    common = np.linalg.svd([[the / 2, mill / 2, 0], [the, 0, 0], [the, 0, 0]])[2][0]
    expected = np.array([0, mill, 0]) - mill * common[1] * common
    assert pooled("sif", "mill") == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("name", ["a.txt", "a.vec.gz", "a.bin", "a.bin.gz"])
def test_word2vec_formats_are_filtered_as_they_are_read(tmp_path, name):
    table = KeyedVectors(300)
    keys = ["café", "Paris", *(f"word{n}" for n in range(1000))]
    table.add_vectors(keys, np.random.default_rng(0).normal(size=(len(keys), 300)))
    table.save_word2vec_format(str(tmp_path / name), binary=".bin" in name)
    found = read_word_vectors(tmp_path / name, {"café", "Paris", "word999", "moon"}, "word2vec")
    assert list(found) == ["café", "Paris", "word999"]
    assert all(np.array_equal(vector, table[key]) for key, vector in found.items())


def test_numberbatch_is_filtered_by_language(tmp_path):
    text = b"3 2\r\n/c/de/chat 1 1\r\n/c/en/chat 1.0 0.0\r\n/c/fr/chat 0.0 1.0\r\n"
    (tmp_path / "n.txt.gz").write_bytes(gzip.compress(text))
    sentences = [Utterance("Chat!", "en"), Utterance("le chat", "fr")]
    found = read_word_vectors(tmp_path / "n.txt.gz", vocabulary(sentences), "numberbatch")
    assert list(found) == ["/c/en/chat", "/c/fr/chat"]
    assert PooledWords(found, "mean", sentences).encode(sentences).tolist() == [[1, 0], [0, 1]]


def test_a_fasttext_model_builds_unseen_words_and_keeps_its_name(tmp_path):
    model = FastText(list(map(words, SOURCES)), vector_size=8, min_count=1, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "f.bin"))
    found = read_word_vectors(tmp_path / "f.bin", {"millers"}, "fasttext")
    assert found["millers"] == pytest.approx(model.wv["millers"])
    with pytest.raises(InputError, match="fastText model, not word2vec"):
        read_word_vectors(tmp_path / "f.bin", {"millers"}, "word2vec")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"\x80\x04saved", "is a pickle"),
        (b"3 2\nmill 1 0\n", "ends after 1 of 3 words"),
        (b"1 2\nmill 1 x\n", "not a file of word vectors"),
        (b"1 2\nmoulin 1 0\n", "no word of this dataset"),
        (b"", "first line"),
    ],
)
def test_bad_files_are_refused(tmp_path, content, problem):
    (tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(InputError, match=problem):
        read_word_vectors(tmp_path / "v.txt", {"mill"}, "word2vec")


@pytest.mark.parametrize(("kind", "known"), [("word2vec", 1), ("fasttext", 2)])
def test_training_repeats_exactly(kind, known):
    one, other = (train_word_vectors(SOURCES, {"mill", "millers"}, kind, 3) for _ in range(2))
    assert len(one) == known
    assert np.array_equal(one["mill"], other["mill"])
