"""The entry point: collects the commands and turns users' mistakes into one line."""

import atexit
import gc
import importlib
import io
import os
import pkgutil
import sys
from typing import Annotated

import typer

from quasiphrase import __version__
from quasiphrase.cli import commands
from quasiphrase.data.terminal import guard_streams
from quasiphrase.errors import QuasiphraseError

USER_ERROR = 2


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"quasiphrase {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find where one text reworks another, and show why each pair matched."""


def build_app() -> typer.Typer:
    """Return the application with every command registered."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_root)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def main() -> None:
    """Run the command line."""
    # A book is millions of small objects that live to the end; scanning them often is wasted.
    gc.set_threshold(100_000, 20, 50)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    guard_streams()
    try:
        build_app()(prog_name="quasiphrase")
    except QuasiphraseError as error:
        _fail(str(error))
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str) else ""
        _fail(f"{place}{error.strerror or error}")


def _fail(message: str) -> None:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(USER_ERROR)
