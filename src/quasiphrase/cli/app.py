"""The entry point: collects the commands and turns users' mistakes into one line."""

import atexit
import gc
import importlib
import inspect
import io
import os
import pkgutil
import sys
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Annotated, Any

import typer

from quasiphrase import __version__
from quasiphrase.cli import commands
from quasiphrase.data.memory import keep_for_reuse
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
        names = vars(importlib.import_module(f"{commands.__name__}.{module.name}"))
        if "GROUP" in names:
            app.add_typer(group := typer.Typer(rich_markup_mode=None), name=module.name)
            for name, command in names["GROUP"].items():
                add = group.command(name) if name else group.callback(invoke_without_command=True)
                add(command)
        else:
            app.command()(_with_shared_options(names[module.name]))
    return app


def _with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show the fields of each argument that is a dataclass as options, and pass them in it."""
    own = inspect.signature(command).parameters
    kinds = {name: p.annotation for name, p in own.items() if _is_group(p.annotation)}
    shared = {name: inspect.signature(kind).parameters for name, kind in kinds.items()}

    def run(**given: Any) -> None:
        for name, fields in shared.items():
            given[name] = kinds[name](**{field: given.pop(field) for field in fields})
        command(**given)

    shown = [p for name, p in own.items() if name not in shared]
    shown += [p for fields in reversed(shared.values()) for p in fields.values()]
    vars(run).update(__signature__=inspect.Signature(shown))
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    return run


def _is_group(annotation: object) -> bool:
    return isinstance(annotation, type) and is_dataclass(annotation)


def main() -> None:
    """Run the command line."""
    # A book is millions of small objects that live to the end; scanning them often is wasted.
    gc.set_threshold(100_000, 20, 50)
    atexit.register(gc.freeze)
    keep_for_reuse()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    guard_streams()
    try:
        build_app()(prog_name="quasiphrase")
    except QuasiphraseError as error:
        _fail(str(error))
    except ModuleNotFoundError as error:
        if error.name not in ("torch", "sentence_transformers", "transformers"):
            raise
        _fail("This needs PyTorch, which `make demo` left out. The README says how to add it.")
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str) else ""
        _fail(f"{place}{error.strerror or error}")


def _fail(message: str) -> None:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(USER_ERROR)
