"""The options of every command that analyses sentences."""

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


@dataclass(frozen=True)
class Models:
    """Which models analyse sentences, and where."""

    model: Model = None
    encoder: Annotated[
        str | None,
        typer.Option(
            "--encoder",
            metavar="MODEL",
            help="A sentence-transformers model, by name or folder, in place of the default. "
            "It needs a ranker fitted for it.",
        ),
    ] = None
    parser: Annotated[
        str | None,
        typer.Option(
            "--parser",
            metavar="PARSER",
            help="In place of the built-in AMR parser: amrlib:FOLDER, or a file of PENMAN graphs.",
        ),
    ] = None
    conllu: Annotated[
        str | None,
        typer.Option(
            "--conllu", metavar="FILE", help="Dependency trees to use in place of spaCy's."
        ),
    ] = None
    device: Annotated[
        str,
        typer.Option(
            "--device",
            metavar="DEVICE",
            help="Where the encoder runs: cpu, which auto picks, or the untested cuda or mps.",
        ),
    ] = "auto"
    precision: Annotated[
        str,
        typer.Option("--precision", metavar="int8|fp32", help="The encoder's arithmetic on a CPU."),
    ] = "int8"
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither read nor write the cache.")
    ] = False
    scheduler: Annotated[
        str | None,
        typer.Option(
            "--scheduler",
            metavar="ADDRESS",
            help="Analyse sentences on the Dask cluster at this address. Trusted networks only.",
        ),
    ] = None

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
