"""What is installed: the models and the lexicons, in one list."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from quasiphrase.errors import ResourceError
from quasiphrase.parsers.lexicon.conceptnet import ConceptNet
from quasiphrase.parsers.lexicon.lexicon import Lexicon, own_conceptnet, own_wordnet
from quasiphrase.parsers.models.store import list_models


class Resource(NamedTuple):
    """A model or lexicon, and whether it can be used."""

    name: str
    state: str
    """``installed``, ``shipped``, ``absent`` or ``damaged``."""
    description: str
    place: Path | None


def list_resources() -> list[Resource]:
    """Return every resource. A damaged one is listed, with what to do about it."""
    models = [
        Resource(model.name, "installed", model.purpose, model.folder)
        if model.installed
        else Resource(model.name, "absent", f"{model.purpose}; downloaded on first use", None)
        for model in list_models()
    ]
    wordnet = _added("wordnet", own_wordnet(), _describe_wordnet)
    conceptnet = _added("conceptnet", own_conceptnet(), _describe_conceptnet)
    advice = "related words; add it with 'quasiphrase resources add conceptnet'"
    return [
        *models,
        wordnet or Resource("wordnet", "shipped", _describe_wordnet(None), None),
        conceptnet or Resource("conceptnet", "absent", advice, None),
    ]


def _added(name: str, place: Path, describe: Callable[[Path], str]) -> Resource | None:
    if not place.exists():
        return None
    try:
        return Resource(name, "installed", describe(place), place)
    except ResourceError as error:
        return Resource(name, "damaged", str(error), place)


def _describe_wordnet(folder: Path | None) -> str:
    lexicon = Lexicon(folder)
    return f"{lexicon.versions['wordnet']} ({', '.join(lexicon.languages)})"


def _describe_conceptnet(path: Path) -> str:
    with closing(ConceptNet(path)) as table:
        return table.version
