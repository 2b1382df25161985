"""The choices that decide how sentences are analysed."""

from dataclasses import dataclass

from quasiphrase.errors import ConfigError
from quasiphrase.parsers.models.store import DEFAULT_ENCODER

DEVICES = ("auto", "cpu", "cuda", "mps")
PRECISIONS = ("int8", "fp32")


@dataclass(frozen=True)
class AnalysisSettings:
    """Which models analyse a sentence, and where they run."""

    encoder: str = DEFAULT_ENCODER
    """Gives the sentence vector. Word vectors and our parser always read the default one."""
    parser: str | None = None
    """``amrlib:FOLDER`` or a PENMAN file; None for our own."""
    conllu: str | None = None
    """A file of dependency trees to use in place of spaCy's."""
    device: str = "auto"
    """``auto`` is the CPU: no other device has been tested, so one is used only when named."""
    precision: str = "int8"
    """Of the default encoder on a CPU. A GPU always runs fp32."""

    def __post_init__(self) -> None:
        for name, value, choices in (
            ("device", self.device, DEVICES),
            ("precision", self.precision, PRECISIONS),
        ):
            if value not in choices:
                raise ConfigError(f"Unknown {name} {value!r}. Choose from: {', '.join(choices)}.")


def resolve_device(device: str) -> str:
    """Return ``cpu``, ``cuda`` or ``mps``, refusing a device that this machine lacks."""
    if device in ("auto", "cpu"):
        return "cpu"
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if not present[device]:
        raise ConfigError(f"PyTorch finds no {device} device on this machine. Use --device cpu.")
    return device
