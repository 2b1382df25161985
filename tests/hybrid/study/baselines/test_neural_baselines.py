import numpy as np
import pytest
import torch
from study_data import SOURCES
from transformers import BertConfig, BertModel, BertTokenizerFast

from quasiphrase.errors import InputError
from quasiphrase.hybrid.study.baselines.contextual import ContextualEncoder
from quasiphrase.hybrid.study.baselines.pooling import WordCounts
from quasiphrase.hybrid.study.baselines.skip_thought import SkipThought

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "mill", "##er", ".", "inn"]
COUNTS = WordCounts(["the mill", "the inn"])


@pytest.fixture(scope="module")
def small_bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = BertModel(BertConfig(vocab_size=len(PIECES), max_position_embeddings=8, **sizes))
    model.save_pretrained(folder)
    BertTokenizerFast(vocab={piece: n for n, piece in enumerate(PIECES)}).save_pretrained(folder)
    return model.eval(), ContextualEncoder(folder, COUNTS)


def test_contextual_pooling_worked_by_hand(small_bert):
    model, encoder = small_bert
    states = model(torch.tensor([[2, 5, 6, 7, 8, 3]])).last_hidden_state[0].detach().numpy()
    the, miller = COUNTS.idf("the"), COUNTS.idf("miller")
    expected = (the * states[1] + miller * states[2:4].mean(axis=0)) / (the + miller)
    found = encoder.encode(["The miller.", "the inn the inn the inn"])[0]
    assert found == pytest.approx(expected, abs=1e-5)


def test_the_end_of_a_sentence_past_the_window_counts(small_bert):
    one, other = small_bert[1].encode(["the " * 20 + "mill", "the " * 20 + "inn"])
    assert not np.allclose(one, other, atol=1e-4)


def test_skip_thought_learns_repeatably_and_leaves_the_global_generator_alone():
    before = torch.get_rng_state()
    untrained = SkipThought.for_text([SOURCES]).encode(SOURCES)
    model, again = (SkipThought.for_text([SOURCES]).fit([SOURCES], epochs=5) for _ in range(2))
    assert model.losses_[-1] < 0.8 * model.losses_[0]
    assert not np.allclose(model.encode(SOURCES), untrained, atol=0.01)
    assert np.allclose(model.encode(SOURCES), again.encode(SOURCES), atol=1e-5)
    assert torch.equal(before, torch.get_rng_state())
    restored = SkipThought.from_arrays(model.to_arrays())
    assert np.allclose(restored.encode(SOURCES[:1]), model.encode(SOURCES)[:1], atol=1e-5)


def test_skip_thought_takes_no_neighbour_from_another_document():
    with pytest.raises(InputError, match="running text"):
        SkipThought.for_text([SOURCES]).fit([SOURCES[:2], SOURCES[2:4]])
