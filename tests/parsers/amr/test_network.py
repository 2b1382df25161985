import numpy as np
import pytest
from scipy.special import expit

from quasiphrase.data.analysis import Utterance
from quasiphrase.data.runs import Runs
from quasiphrase.parsers.amr import decoder
from quasiphrase.parsers.amr.lstm import TwoWayLstm

WIDTH = 16
SHAPES = {
    "weight_ih": (4 * WIDTH, 2 * WIDTH),
    "weight_hh": (4 * WIDTH, WIDTH),
    "bias_ih": (4 * WIDTH,),
    "bias_hh": (4 * WIDTH,),
}


def plain_lstm(weights, way, rows):
    own = {part: weights[f"lstm.{way}.{part}_l0"].astype(float) for part in SHAPES}
    hidden = cell = np.zeros(WIDTH)
    for row in rows:
        gates = own["weight_ih"] @ row + own["weight_hh"] @ hidden + own["bias_ih"] + own["bias_hh"]
        enter, forget, new, leave = np.split(gates, 4)
        cell = expit(forget) * cell + expit(enter) * np.tanh(new)
        hidden = expit(leave) * np.tanh(cell)
        yield hidden


@pytest.mark.parametrize("seed", range(4))
def test_the_lstm_reads_each_sentence_as_a_plain_one_does_and_as_if_alone(seed):
    chance = np.random.default_rng(seed)
    weights = {
        f"lstm.{way}.{part}_l0": chance.normal(0, 0.2, shape).astype(np.float16)
        for way in ("onward", "back")
        for part, shape in SHAPES.items()
    }
    lstm, runs = TwoWayLstm(weights, "lstm"), Runs([5, *chance.integers(0, 20, 30)])
    rows = chance.normal(size=(runs.sizes.sum(), 2 * WIDTH)).astype(np.float32)

    def read(rows, runs):
        return np.concatenate([block for _, block in lstm.read(rows, runs)])

    together = read(rows, runs)
    for run in (run for run in runs if run.stop > run.start):
        onward = list(plain_lstm(weights, "onward", rows[run]))
        back = list(plain_lstm(weights, "back", rows[run][::-1]))[::-1]
        assert together[run] == pytest.approx(np.hstack([onward, back]), abs=0.03)
        assert (together[run] == read(rows[run], Runs([len(onward)]))).all()


def test_a_graph_does_not_depend_on_its_batch(models, monkeypatch):
    texts = [
        "The unhappy widow gave up her well-known inn near Stratford upon Avon.",
        "* * *",
        "of",
        "12",
        "; ".join(["he rode to the mill, and the miller did not sell him two horses"] * 6),
    ]
    utterances = [*(Utterance(text, "en") for text in texts), Utterance("Le chien dort.", "fr")]
    inputs = models.prepare(utterances)
    alone = [parse for one in inputs for parse in models.parser.parse([one])]
    assert models.parser.parse(inputs * 3) == alone * 3
    monkeypatch.setattr(decoder, "BATCH_TOKENS", 40)
    assert models.parser.parse(inputs) == alone
    assert models.parser.parse([]) == []
