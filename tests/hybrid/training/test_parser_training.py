import itertools

import pytest
from safetensors.numpy import load_file, save_file

from quasiphrase.data.analysis import Utterance
from quasiphrase.errors import InputError
from quasiphrase.graphs import Smatch, decode
from quasiphrase.hybrid.training.parser.recipe import Recipe, Training
from quasiphrase.parsers.amr.builtin import BuiltinParser
from quasiphrase.parsers.amr.model import Model
from quasiphrase.parsers.analysis.models import Models

ANIMALS = ("dog", "cat", "fox", "goat")
EPOCHS = 30


def chase(one, other):
    # No real AMR has this role, so only training on these graphs can teach it.
    return f"(c / chase-01 :ARG0 (a / {one}) :quarry (b / {other}))"


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "own.amr"
    entries = [
        f"# ::snt The {one} chased the {other}.\n{chase(one, other)}"
        for one, other in itertools.permutations(ANIMALS, 2)
    ]
    path.write_text("\n\n".join(entries), encoding="utf-8")
    return Recipe.gather([path], None, Models(), EPOCHS, 3)


@pytest.fixture(scope="module")
def trained(recipe, models, tmp_path_factory):
    work = tmp_path_factory.mktemp("work")
    Training(recipe, work, models).run().save(work / "own.safetensors")
    return work / "own.safetensors"


def test_a_researchers_corpus_teaches_its_own_conventions(trained, models):
    inputs = models.prepare([Utterance("The wolf chased the hen.", "en")])
    [parse] = BuiltinParser(trained, models.bundle.encoder.identity).parse(inputs)
    assert Smatch().match(parse.graph, decode(chase("wolf", "hen"))).score == 1


def test_an_interrupted_run_resumes_to_the_same_weights(recipe, trained, models, tmp_path):
    epochs = []

    def stop_early():
        epochs.append(len(epochs))
        if len(epochs) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Training(recipe, tmp_path, models).run(stop_early)
    Training(recipe, tmp_path, models).run(stop_early).save(tmp_path / "again.safetensors")
    assert len(epochs) == EPOCHS
    again, first = load_file(tmp_path / "again.safetensors"), load_file(trained)
    assert all((again[name] == first[name]).all() for name in first)


def test_a_graph_without_its_sentence_is_refused(tmp_path):
    (tmp_path / "bare.amr").write_text("# ::snt Rain.\n(r / rain-01)\n\n(s / snow-01)\n")
    with pytest.raises(InputError, match=r"bare\.amr:4: .*::snt"):
        Recipe.gather([tmp_path / "bare.amr"], None, Models(), 1, 0)


def test_other_files_are_not_taken_for_parsers(trained, tmp_path):
    path = tmp_path / "other.safetensors"
    path.write_bytes(b"not weights at all")
    with pytest.raises(InputError, match="not a safetensors file"):
        Model.load(path)
    save_file(load_file(trained), path, {"format": "quasiphrase-amr-parser", "version": "99"})
    with pytest.raises(InputError, match="newer release"):
        Model.load(path)
