import json
from pathlib import Path

import pytest

from quasiphrase.errors import ResourceError
from quasiphrase.parsers.encoders.prompts import choose_prompts
from quasiphrase.parsers.encoders.transformer import SentenceEncoder
from quasiphrase.parsers.models.store import encoder_folder

E5 = ("query: ", "query: ", "passage: ")
NONE = ("", "", "")


@pytest.mark.parametrize(
    ("folder", "saved", "default", "expected"),
    [
        ("intfloat--e5-small-v2", {"query": "", "document": ""}, None, E5),
        ("multilingual-e5-large", {}, None, E5),
        ("models--intfloat--e5-base/snapshots/abc", {}, None, E5),
        ("multilingual-e5-large-instruct", {}, None, NONE),
        ("e5-base/another-model", {}, None, NONE),
        ("mine", {"query": "query: ", "document": "", "passage": "passage: "}, None, E5),
        ("mine", {"STS": "s", "query": "q", "document": "d"}, None, ("s", "q", "d")),
        ("mine", {"Own": "o", "query": "q"}, "Own", ("o", "q", "o")),
    ],
)
def test_each_role_gets_its_prompt(folder, saved, default, expected):
    prompts = choose_prompts(Path(folder), saved, default)
    assert (prompts["sentence"], prompts["query"], prompts["document"]) == expected


def test_saved_prompts_are_applied(tmp_path):
    settings = "config_sentence_transformers.json"
    for path in encoder_folder().iterdir():
        if path.name != settings:
            (tmp_path / path.name).symlink_to(path)
    prompts = {"query": "query: ", "passage": "passage: "}
    (tmp_path / settings).write_text(json.dumps({"prompts": prompts}))
    encoder, text = SentenceEncoder(tmp_path), "The ferry left at dawn."
    plain, query, passage = encoder._model.encode(
        [text, f"query: {text}", f"passage: {text}"], normalize_embeddings=True
    )
    assert encoder.encode([text])[0] == pytest.approx(query, abs=1e-5)
    assert encoder.encode([text], "document")[0] == pytest.approx(passage, abs=1e-5)
    assert plain @ query < 0.99


def test_a_cross_encoder_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"architectures": ["BertForSequenceClassification"]}')
    with pytest.raises(ResourceError, match="is a cross-encoder"):
        SentenceEncoder(tmp_path)
