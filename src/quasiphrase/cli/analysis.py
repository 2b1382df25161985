"""The options of every command that analyses sentences."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from quasiphrase.parsers.analysis.service import AnalysisService
    from quasiphrase.parsers.analysis.settings import AnalysisSettings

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
    typer.Option(
        "--precision", metavar="int8|fp32", help="The default encoder's arithmetic on a CPU."
    ),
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


def analysis_settings(
    encoder: str | None = None,
    parser: str | None = None,
    conllu: str | None = None,
    device: str = "auto",
    precision: str = "int8",
) -> "AnalysisSettings":
    """Turn the options into settings."""
    from quasiphrase.parsers.analysis.settings import AnalysisSettings
    from quasiphrase.parsers.models.store import DEFAULT_ENCODER

    return AnalysisSettings(
        encoder=encoder or DEFAULT_ENCODER,
        parser=parser,
        conllu=conllu,
        device=device.lower(),
        precision=precision.lower(),
    )


def analysis_service(
    encoder: str | None = None,
    parser: str | None = None,
    conllu: str | None = None,
    device: str = "auto",
    precision: str = "int8",
    no_cache: bool = False,
    scheduler: str | None = None,
) -> "AnalysisService":
    """Turn the options into the service that analyses sentences."""
    from quasiphrase.parsers.analysis.service import AnalysisService

    settings = analysis_settings(encoder, parser, conllu, device, precision)
    return AnalysisService(settings, cache=not no_cache, scheduler=scheduler)
