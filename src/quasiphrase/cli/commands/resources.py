"""`quasiphrase resources`: list, download and add models and lexicons."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from quasiphrase.errors import ConfigError

_NAMES = "encoder, a language code, a model's name, wordnet or conceptnet"
Json = Annotated[bool, typer.Option("--json", help="Print a JSON list, with each one's place.")]


def show(as_json: Json = False) -> None:
    """List the models and lexicons, and which are here."""
    import json

    from quasiphrase.data.home import home
    from quasiphrase.resources import list_resources

    resources = list_resources()
    if as_json:
        print(json.dumps([each._asdict() for each in resources], default=str, ensure_ascii=False))
        return
    width = max(len(each.name) for each in resources)
    for each in resources:
        print(f"{each.state:<9}  {each.name:<{width}}  {each.description}")
    print(f"\nKept in {home()}. Set QUASIPHRASE_HOME to move them.")


def download(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help=f"Each of: {_NAMES}. Default: encoder and en."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="The encoder, and the tagger of every language.")
    ] = False,
) -> None:
    """Download now what would be fetched on first use, as before going offline."""
    from quasiphrase.parsers.models import store as models

    wanted = [*(names or ()), *(("encoder", *models.TAGGERS) if everything else ())]
    for name in wanted or ("encoder", "en"):
        if name.lower() == "wordnet":
            print("WordNet comes with quasiphrase; there is nothing to download.")
        elif name.lower() == "conceptnet":
            add(name)
        else:
            print(f"{models.find_model(name).name} is in {models.download_model(name)}")


def add(
    name: Annotated[str, typer.Argument(help=f"One of: {_NAMES}.")],
    source: Annotated[
        str | None,
        typer.Argument(
            help="Its folder. For conceptnet, the file or web address of the assertions; "
            "default: the official download, of about 500 MB."
        ),
    ] = None,
    sha256: Annotated[
        str | None,
        typer.Option(metavar="HEX", help="The checksum that ConceptNet's file must have."),
    ] = None,
) -> None:
    """Add ConceptNet, your own WordNet, or a model from a folder."""
    from quasiphrase.parsers.lexicon import additions
    from quasiphrase.parsers.models import store as models

    if name.lower() == "conceptnet":
        print(f"Added {additions.add_conceptnet(source or additions.CONCEPTNET_URL, sha256)}.")
    elif sha256:
        raise ConfigError("--sha256 applies only to conceptnet.")
    elif source is None:
        raise ConfigError(f"Give the folder too: quasiphrase resources add {name} FOLDER")
    elif name.lower() == "wordnet":
        print("Reading WordNet, which takes up to a minute.", file=sys.stderr)
        print(f"Added {additions.add_wordnet(Path(source).expanduser())}.")
    else:
        folder = models.add_model(name, Path(source).expanduser())
        print(f"Added {models.find_model(name).name} in {folder}")


def remove(name: Annotated[str, typer.Argument(help="wordnet or conceptnet.")]) -> None:
    """Remove ConceptNet, or go back from your own WordNet to the shipped one."""
    from quasiphrase.parsers.lexicon import additions

    removers = {"wordnet": additions.remove_wordnet, "conceptnet": additions.remove_conceptnet}
    if name.lower() not in removers:
        raise ConfigError(f"Cannot remove {name!r}. Choose from: {', '.join(removers)}.")
    print(f"Removed {name}." if removers[name.lower()]() else f"No {name} had been added.")


def _default(context: typer.Context, as_json: Json = False) -> None:
    """List, download and add models and lexicons."""
    if context.invoked_subcommand is None:
        show(as_json)


GROUP = {None: _default, "list": show, "download": download, "add": add, "remove": remove}
