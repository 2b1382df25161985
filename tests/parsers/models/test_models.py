import os
import subprocess
import sys

import pytest
from shelves import dead_address

from quasiphrase.errors import ConfigError, ResourceError
from quasiphrase.parsers.models import store as models

ASK_FOR_BOTH = """
from quasiphrase.errors import ResourceError
from quasiphrase.parsers.models.store import download_model
for name in ("encoder", "fr"):
    try:
        download_model(name)
    except ResourceError as error:
        print(error)
"""


def fake_encoder(folder, weights):
    folder.mkdir()
    (folder / "config.json").write_text("{}")
    (folder / "model.safetensors").write_bytes(weights)
    return folder


def test_no_network_names_the_model_and_the_remedy(tmp_path):
    kept = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    with dead_address() as address:
        environment = kept | {"QUASIPHRASE_HOME": str(tmp_path), "https_proxy": f"http://{address}"}
        output = subprocess.check_output(
            [sys.executable, "-c", ASK_FOR_BOTH], env=environment, text=True
        )
    names = models.DEFAULT_ENCODER, "fr_core_news_md"
    for line, name in zip(output.splitlines(), names, strict=True):
        assert "could not be reached" in line
        assert line.endswith(f"quasiphrase resources add {name} FOLDER")
    assert not list(tmp_path.glob("models/*/[!.]*"))


def test_a_tagger_is_supplied_from_a_folder(tmp_path, monkeypatch):
    original = models.tagger_folder("en")
    monkeypatch.setenv("QUASIPHRASE_HOME", str(tmp_path / "répertoire"))
    assert not any(model.installed for model in models.list_models())
    models.add_model("en_core_web_sm", original.parent)
    assert [model.name for model in models.list_models() if model.installed] == ["en_core_web_sm"]
    assert models.tagger_folder("en").is_relative_to(tmp_path)
    with pytest.raises(ResourceError, match="does not hold the spaCy model fr_core_news_md"):
        models.add_model("fr", original)


def test_other_weights_cannot_pass_as_the_default_encoder(tmp_path, monkeypatch):
    monkeypatch.setenv("QUASIPHRASE_HOME", str(tmp_path / "home"))
    folder = fake_encoder(tmp_path / "other", b"weights")
    with pytest.raises(ResourceError, match="wrong checksum"):
        models.add_model("encoder", folder)
    assert models.add_model("someone/other", folder) == models.encoder_folder("someone/other")


def test_an_encoder_in_a_folder_is_known_by_its_weights(tmp_path):
    one, moved, retrained = (
        models.encoder_identity(str(fake_encoder(tmp_path / name, weights)))
        for name, weights in (("one", b"1"), ("moved", b"1"), ("retrained", b"2"))
    )
    assert one == moved != retrained


def test_spellings_of_an_encoder():
    assert models.encoder_name("paraphrase-multilingual-MiniLM-L12-v2") == models.DEFAULT_ENCODER
    with pytest.raises(ConfigError, match="neither a folder nor"):
        models.encoder_name("../no/such/folder")
