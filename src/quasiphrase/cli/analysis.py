"""The options of every command that analyses sentences."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from quasiphrase.api import Matcher

Model = Annotated[
    str | None,
    typer.Option(
        "--model", metavar="DIR", help="A bundle made by `train-model`, in place of ours."
    ),
]
Encoder = Annotated[
    str | None,
    typer.Option(
        "--encoder",
        metavar="MODEL",
        help="A sentence-transformers model, by name or folder, in place of the default. "
        "It needs a ranker fitted for it.",
    ),
]
Parser = Annotated[
    str | None,
    typer.Option(
        "--parser",
        metavar="PARSER",
        help="In place of the built-in AMR parser: amrlib:FOLDER, or a file of PENMAN graphs.",
    ),
]
Conllu = Annotated[
    str | None,
    typer.Option("--conllu", metavar="FILE", help="Dependency trees to use in place of spaCy's."),
]
Device = Annotated[
    str,
    typer.Option(
        "--device",
        metavar="DEVICE",
        help="Where the encoder runs: cpu, which auto picks, or the untested cuda or mps.",
    ),
]
Precision = Annotated[
    str,
    typer.Option("--precision", metavar="int8|fp32", help="The encoder's arithmetic on a CPU."),
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")]
Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        help="Analyse sentences on the Dask cluster at this address. Trusted networks only.",
    ),
]


@dataclass(frozen=True)
class Models:
    """Which models analyse sentences, and where."""

    model: Model = None
    encoder: Encoder = None
    parser: Parser = None
    conllu: Conllu = None
    device: Device = "auto"
    precision: Precision = "int8"
    no_cache: NoCache = False
    scheduler: Scheduler = None

    @property
    def files(self) -> list[str | None]:
        """Those of its options that may name an input."""
        return [self.model, self.encoder, self.parser, self.conllu]

    def matcher(self, **ranking: Any) -> "Matcher":
        """Return a matcher with these models."""
        from quasiphrase.api import Matcher

        same = ("model", "encoder", "parser", "conllu", "device", "precision", "scheduler")
        options = {name: getattr(self, name) for name in same}
        return Matcher(**options, cache=not self.no_cache, **ranking)


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show the fields of a command's first argument as options, and pass them in it."""
    first, *own = inspect.signature(command).parameters.values()
    shared = inspect.signature(first.annotation).parameters

    def run(**given: Any) -> None:
        command(first.annotation(**{name: given.pop(name) for name in shared}), **given)

    vars(run).update(__signature__=inspect.Signature([*own, *shared.values()]))
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    return run
