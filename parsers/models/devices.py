"""Where a model runs."""

from quasiphrase.errors import ConfigError


def resolve_device(device: str) -> str:
    """Return ``cpu``, ``cuda`` or ``mps``, refusing a device that this machine lacks."""
    if device in ("auto", "cpu"):
        return "cpu"
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if not present[device]:
        raise ConfigError(f"PyTorch finds no {device} device on this machine. Use --device cpu.")
    return device
