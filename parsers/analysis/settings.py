"""The choices that decide how sentences are analysed."""

from dataclasses import dataclass

from quasiphrase.errors import ConfigError

DEVICES = ("auto", "cpu", "cuda", "mps")
PRECISIONS = ("int8", "fp32")


@dataclass(frozen=True)
class AnalysisSettings:
    """Which models analyse a sentence, and where they run."""

    model: str | None = None
    """The folder of a model bundle; None for the one that ships."""
    encoder: str | None = None
    """Gives the sentence vector. Word vectors and our parser always read the bundle's encoder."""
    parser: str | None = None
    """``amrlib:FOLDER`` or a PENMAN file; None for the bundle's."""
    conllu: str | None = None
    """A file of dependency trees to use in place of spaCy's."""
    device: str = "auto"
    """``auto`` is the CPU: no other device has been tested, so one is used only when named."""
    precision: str = "int8"
    """Of the bundle's encoder on a CPU. A GPU always runs fp32."""

    def __post_init__(self) -> None:
        for name, value, choices in (
            ("device", self.device, DEVICES),
            ("precision", self.precision, PRECISIONS),
        ):
            if value not in choices:
                raise ConfigError(f"Unknown {name} {value!r}. Choose from: {', '.join(choices)}.")
