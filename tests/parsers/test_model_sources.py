import json
from functools import partial

import pytest
from file_server import serving
from huggingface_hub import HfApi, constants, hf_hub_url

from quasiphrase.errors import ResourceError
from quasiphrase.parsers.models import store as models

NAME, COMMIT = "someone/encoder", "c" * 40
MODULES = [
    {"path": "", "type": "sentence_transformers.models.Transformer"},
    {"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
    {"path": "2_Normalize", "type": "sentence_transformers.models.Normalize"},
]
MODEL = {
    "config.json": b"{}",
    "modules.json": json.dumps(MODULES).encode(),
    "1_Pooling/config.json": b"{}",
    "tokenizer.json": b"{}",
    "model.safetensors": bytes(range(256)) * 4000,
}
UNWANTED = {"pytorch_model.bin": b"", "modeling.py": b"", "onnx/config.json": b"{}"}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A stand-in for the hub, for a user with an empty home and an empty hub cache."""
    files = MODEL | UNWANTED
    listing = {"id": NAME, "sha": COMMIT, "siblings": [{"rfilename": file} for file in files]}
    served = {f"/{NAME}/resolve/{COMMIT}/{file}": content for file, content in files.items()}
    monkeypatch.setenv("QUASIPHRASE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    with serving(served | {f"/api/models/{NAME}": json.dumps(listing).encode()}) as server:
        monkeypatch.setattr("huggingface_hub.hf_hub_url", partial(hf_hub_url, endpoint=server.url))
        monkeypatch.setattr("huggingface_hub.model_info", HfApi(server.url).model_info)
        yield server


def cache(tmp_path, files, name=NAME):
    repository = tmp_path / "hub" / f"models--{name.replace('/', '--')}"
    snapshot = repository / "snapshots" / COMMIT
    for file, content in files.items():
        (snapshot / file).parent.mkdir(parents=True, exist_ok=True)
        (snapshot / file).write_bytes(content)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(COMMIT)
    return snapshot


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def without(*files):
    return {file: content for file, content in MODEL.items() if file not in files}


def test_an_interrupted_encoder_resumes(hub):
    weights = f"/{NAME}/resolve/{COMMIT}/model.safetensors"
    hub.cut[weights] = 600_000
    with pytest.raises(ResourceError, match="broke off"):
        models.encoder_folder(NAME)
    hub.cut.clear()
    assert contents(models.encoder_folder(NAME)) == MODEL
    assert [path for path, start in hub.resumed if start > 500_000] == [weights]


def test_a_cached_model_needs_no_hub(hub, tmp_path):
    hub.files.clear()
    cache(tmp_path, MODEL | UNWANTED)
    assert contents(models.encoder_folder(NAME)) == MODEL
    assert models.find_model(NAME).installed


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json", "1_Pooling/config.json"])
def test_part_of_a_model_does_not_serve(hub, tmp_path, file):
    hub.files.clear()
    cache(tmp_path, without(file))
    with pytest.raises(ResourceError, match="is missing"):
        models.encoder_folder(NAME)


def test_a_bare_transformer_serves_until_the_hub_can_complete_it(hub, tmp_path):
    snapshot = cache(tmp_path, without("modules.json", "1_Pooling/config.json"))
    served, hub.files = hub.files, {}
    assert models.encoder_folder(NAME) == snapshot
    hub.files = {path: body for path, body in served.items() if "tokenizer" not in path}
    assert contents(models.encoder_folder(NAME)) == MODEL


def test_other_cached_weights_cannot_pass_as_the_default_encoder(hub, tmp_path):
    cache(tmp_path, MODEL, models.DEFAULT_ENCODER)
    with pytest.raises(ResourceError, match="is missing"):
        models.encoder_folder()
