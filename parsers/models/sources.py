"""Fetching models: encoders from the Hugging Face hub, taggers from conda-forge."""

import json
import re
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from quasiphrase.data.downloads import DownloadError, download
from quasiphrase.data.fingerprint import file_sha256
from quasiphrase.errors import ResourceError

# Settings, vocabularies and safetensors: never pickled weights or code, which loading would run.
_ENCODER_FILE = re.compile(
    r"(?!(onnx|openvino|coreml)/)(\w[\w.-]*/)*\w[\w.-]*\.(json|safetensors|txt|model)"
)
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")


def is_hub_name(name: str) -> bool:
    """Tell whether *name* has the form ``model`` or ``owner/model``."""
    return bool(re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name, re.ASCII)) and "--" not in name


def fetch_tagger(name: str, version: str, sha256: str, folder: Path) -> None:
    """Fill *folder* with a spaCy model."""
    from rattler import Channel, package_streaming

    package = f"spacy-model-{name}-{version}-pyhd8ed1ab_0.conda"
    url = f"{Channel('conda-forge').base_url.rstrip('/')}/noarch/{package}"
    scratch = folder / ".package"
    package_streaming.extract(download(url, scratch / package, sha256), scratch / "files")
    for item in (scratch / "files" / "site-packages" / name / f"{name}-{version}").iterdir():
        item.rename(folder / item.name)
    shutil.rmtree(scratch)


def fetch_encoder(
    name: str, revision: str | None, checksums: Mapping[str, str], folder: Path
) -> None:
    """Fill *folder* with a hub model, from the hub client's cache if the whole of it is there."""
    cached = cached_encoder(name, revision, checksums)
    # Without this file, only the hub can tell whether the model has a pooling of its own.
    if not (cached and (cached / "modules.json").is_file()):
        _download_encoder(name, revision, checksums, folder)
        return
    for path in cached.rglob("*"):
        if _ENCODER_FILE.fullmatch(file := path.relative_to(cached).as_posix()):
            _copy(path, folder / file)


def cached_encoder(name: str, revision: str | None, checksums: Mapping[str, str]) -> Path | None:
    """Return a usable copy of the model in the hub client's cache. Uses no network."""
    for wanted in dict.fromkeys([revision, None]):
        config = _cached_file(name, "config.json", wanted)
        if config and _is_usable(config.parent, checksums):
            return config.parent
    return None


def _cached_file(name: str, file: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(name, file, revision=revision)
    return Path(found) if isinstance(found, str) else None


def _is_usable(snapshot: Path, checksums: Mapping[str, str]) -> bool:
    """The hub client caches single files, so a snapshot may be any part of a model."""

    def read(file: str) -> Any:
        return json.loads((snapshot / file).read_bytes()) if (snapshot / file).is_file() else {}

    shards = read("model.safetensors.index.json").get("weight_map", {}).values()
    modules = [one for one in read("modules.json") if not one["type"].endswith("Normalize")]
    needed = [
        *(shards or ["model.safetensors"]),
        *(Path(one["path"], "config.json") for one in modules),
        *(Path(one["path"], "model.safetensors") for one in modules if "Dense" in one["type"]),
        *checksums,
    ]
    return (
        all((snapshot / file).is_file() for file in needed)
        and any(any(snapshot.glob(pattern)) for pattern in _VOCABULARIES)
        and all(file_sha256(snapshot / file) == sha256 for file, sha256 in checksums.items())
    )


def _download_encoder(
    name: str, revision: str | None, checksums: Mapping[str, str], folder: Path
) -> None:
    """The hub client's own download starts afresh after an interruption, so it only lists."""
    import huggingface_hub as hub

    print(f"Downloading {name}", file=sys.stderr)
    try:
        info = hub.model_info(name, revision=revision, timeout=60)
        files = filter(_ENCODER_FILE.fullmatch, (one.rfilename for one in info.siblings))
        urls = {file: hub.hf_hub_url(name, file, revision=info.sha) for file in files}
        weights = [file for file in urls if file.endswith(".safetensors")]
        etags = {file: hub.get_hf_file_metadata(urls[file]).etag or "" for file in weights}
    except Exception as error:  # The hub's releases differ in the HTTP library whose errors escape.
        status = getattr(getattr(error, "response", None), "status_code", None)
        problem = f"answered {status} (is the name right?)" if status else "could not be reached"
        raise DownloadError(f"the Hugging Face hub {problem}") from error
    if not weights:
        raise ResourceError(f"{name} has no safetensors weights, and no other kind is downloaded.")
    # Only large files are published under their SHA-256.
    checksums = {**{file: etag for file, etag in etags.items() if len(etag) == 64}, **checksums}
    # Weights come last, because only the file that was under way is kept for resuming.
    for file in sorted(urls, key=weights.__contains__):
        cached, sha256 = _cached_file(name, file, info.sha), checksums.get(file)
        if cached and sha256 in (None, file_sha256(cached)):
            _copy(cached, folder / file)
        else:
            download(urls[file], folder / file, sha256, hub.utils.build_hf_headers())


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
