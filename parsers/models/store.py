"""The pretrained models: where they are kept, and how they get there."""

import hashlib
import json
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import MappingProxyType

from quasiphrase.data.atomic import atomic_folder, lock_for
from quasiphrase.data.downloads import DownloadError, verify
from quasiphrase.data.fingerprint import file_sha256, fingerprint
from quasiphrase.data.home import home
from quasiphrase.data.outputs import Output
from quasiphrase.errors import ConfigError, ResourceError
from quasiphrase.parsers.models.sources import (
    cached_encoder,
    fetch_encoder,
    fetch_tagger,
    is_hub_name,
)

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_ENCODER_COMMIT = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
# The parser was trained on the output of exactly these files.
_DEFAULT_ENCODER_SHA256 = MappingProxyType(
    {
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    }
)

TAGGER_VERSION = "3.8.0"
TAGGERS: Mapping[str, str] = MappingProxyType(
    {
        "en": "en_core_web_sm",
        "fr": "fr_core_news_md",
        "pt": "pt_core_news_md",
        "de": "de_core_news_md",
        "it": "it_core_news_md",
        "es": "es_core_news_md",
    }
)
_TAGGER_SHA256 = MappingProxyType(
    {
        "en": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
        "fr": "39a8d255a1a028cd8e29317a53837d66669e72609676aedfe171bcf4229d5cab",
        "pt": "deb8baca04613fa8492d3219fc59217801355dc63aa5f3b6f7bb5b635cee6569",
        "de": "c893399593b3beefb3feef6366c1f82a35cbaa3376f3045f6563d5039f91b1fc",
        "it": "a0d34cf1941398dd4f237e7cfeaef6e67b5ba597fc03bb97818e363a902cfdbe",
        "es": "d9326356f53a8dc9c140d7475989ccf737dc1e66748ad22fe51ea8f64fa26037",
    }
)


@dataclass(frozen=True)
class Model:
    """A model that can be downloaded, or supplied from a folder."""

    name: str
    purpose: str
    folder: Path
    language: str | None = None
    """Set for a tagger, and None for an encoder."""

    @property
    def installed(self) -> bool:
        """Whether it is here. A model's folder appears only once it is whole."""
        return (self.folder / ("config.cfg" if self.language else "config.json")).is_file()


def encoder_name(name: str) -> str:
    """Return the one spelling of an encoder: its folder's full path, or its full hub name."""
    if Path(name).expanduser().is_dir():
        return str(Path(name).expanduser().resolve())
    if name == DEFAULT_ENCODER.split("/")[1]:
        return DEFAULT_ENCODER
    if not is_hub_name(name):
        raise ConfigError(f"The encoder {name!r} is neither a folder nor the name of a hub model.")
    return name if "/" in name else f"sentence-transformers/{name}"


def encoder_identity(name: str) -> str:
    """Return what tells one encoder's vectors from another's.

    That is the name of a hub model. A folder can be moved or retrained, so its weights decide.
    """
    name = encoder_name(name)
    if not Path(name).is_absolute():
        return name
    files = sorted(path for kind in ("*.safetensors", "*.bin") for path in Path(name).rglob(kind))
    checksums = [file_sha256(path) for path in files]
    if checksums == [_DEFAULT_ENCODER_SHA256["model.safetensors"]]:
        return DEFAULT_ENCODER
    return "weights " + hashlib.sha256(" ".join(checksums).encode()).hexdigest()[:16]


def encoder_content(name: str) -> str:
    """Return a checksum of all of an encoder's files: its pooling and prompts count too."""
    name = encoder_name(name)
    # The default is held to its checksums when it is installed.
    return DEFAULT_ENCODER_COMMIT if name == DEFAULT_ENCODER else fingerprint(encoder_folder(name))


def encoder_folder(name: str = DEFAULT_ENCODER) -> Path:
    """Return the folder of a hub model, downloading it on first use. A folder stands for itself."""
    name = encoder_name(name)
    return Path(name) if Path(name).is_absolute() else _ensure(_encoder(name))


def has_default_encoder() -> bool:
    """Whether it can be used without a download."""
    return _encoder(DEFAULT_ENCODER).installed


def tagger_folder(language: str) -> Path:
    """Return the folder that ``spacy.load`` takes, downloading it on first use."""
    if language not in TAGGERS:
        raise ConfigError(f"No tagger for {language!r}. There is one for: {', '.join(TAGGERS)}.")
    return _ensure(_tagger(language))


def list_models() -> list[Model]:
    """Return the default encoder, the taggers, and any other encoder that is installed."""
    folders = sorted((home() / "models" / "encoders").glob("[!.]*"))
    others = [folder.name.replace("--", "/") for folder in folders]
    encoders = [_encoder(name) for name in dict.fromkeys([DEFAULT_ENCODER, *others])]
    return [*encoders, *map(_tagger, TAGGERS)]


def find_model(name: str) -> Model:
    """Return the model meant by a language code, a spaCy name, ``encoder`` or a hub name."""
    for language, tagger in TAGGERS.items():
        if name.lower() in (language, tagger):
            return _tagger(language)
    if name.lower() == "encoder":
        return _encoder(DEFAULT_ENCODER)
    if not is_hub_name(name):
        raise ConfigError(f"{name!r} is not the name of a model.")
    return _encoder(name if "/" in name else f"sentence-transformers/{name}")


def download_model(name: str) -> Path:
    """Download a model unless it is here, and return its folder."""
    return _ensure(find_model(name))


def add_model(name: str, folder: Path) -> Path:
    """Install a model from a folder, as on a machine with no network, and return its place."""
    model = find_model(name)
    source = _tagger_within(folder, model) if model.language else _encoder_within(folder, model)
    output = Output(model.folder, "resources add", [source], is_folder=True)
    with lock_for(model.folder), output.writing() as staging:
        shutil.copytree(source, staging, ignore=shutil.ignore_patterns(".*"))
    return model.folder


def _encoder(name: str) -> Model:
    folder = home() / "models" / "encoders" / name.replace("/", "--")
    return Model(name, "sentence and word vectors", folder)


def _tagger(language: str) -> Model:
    name = TAGGERS[language]
    folder = home() / "models" / "taggers" / f"{name}-{TAGGER_VERSION}"
    return Model(name, f"dependency trees ({language})", folder, language)


def _ensure(model: Model) -> Path:
    if model.installed:
        return model.folder
    with lock_for(model.folder):
        if not model.installed:  # Another process may have fetched it while this one waited.
            try:
                with atomic_folder(model.folder) as staging:
                    _fetcher(model)(staging)
            except DownloadError as error:
                # It may lack files that the hub has, so it serves for now and is not installed.
                if not model.language and (cached := cached_encoder(*_source(model))):
                    return cached
                raise ResourceError(
                    f"The model {model.name} is missing, and downloading it failed: {error}. "
                    "Try again with a network, or copy the model's folder from another machine "
                    f"and run: quasiphrase resources add {model.name} FOLDER"
                ) from error
    return model.folder


def _fetcher(model: Model) -> Callable[[Path], None]:
    if model.language:
        return partial(fetch_tagger, model.name, TAGGER_VERSION, _TAGGER_SHA256[model.language])
    return partial(fetch_encoder, *_source(model))


def _source(encoder: Model) -> tuple[str, str | None, Mapping[str, str]]:
    """Return the name, revision and checksums."""
    if encoder.name == DEFAULT_ENCODER:
        return encoder.name, DEFAULT_ENCODER_COMMIT, _DEFAULT_ENCODER_SHA256
    return encoder.name, None, {}


def _tagger_within(folder: Path, model: Model) -> Path:
    wanted = f"{model.name}-{TAGGER_VERSION}"
    for config in sorted(folder.rglob("config.cfg")):
        try:
            meta = json.loads(config.with_name("meta.json").read_bytes())
            if f"{meta['lang']}_{meta['name']}-{meta['version']}" == wanted:
                return config.parent
        except (OSError, ValueError, KeyError, TypeError):
            continue
    raise ResourceError(f"{folder} does not hold the spaCy model {wanted}.")


def _encoder_within(folder: Path, model: Model) -> Path:
    for config in sorted(folder.rglob("config.json"), key=lambda path: len(path.parts)):
        if any(config.parent.glob("*.safetensors")):
            if model.name == DEFAULT_ENCODER:
                _check_default_encoder(config.parent)
            return config.parent
    raise ResourceError(f"{folder} does not hold an encoder (config.json and *.safetensors).")


def _check_default_encoder(folder: Path) -> None:
    try:
        for file, sha256 in _DEFAULT_ENCODER_SHA256.items():
            verify(folder / file, sha256, file)
    except (DownloadError, FileNotFoundError) as error:
        raise ResourceError(f"{folder} is not a copy of {DEFAULT_ENCODER}: {error}") from error
