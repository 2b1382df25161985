"""The stamp that every output of a study carries."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Signature:
    """Versions, data and settings, and the model behind each system."""

    provenance: Mapping[str, str]
    models: Mapping[str, str]

    def __str__(self) -> str:
        return f"{self._joined(self.provenance)}|{self._joined(self.models)}|id:{self.id}"

    @property
    def id(self) -> str:
        """Stands for the whole where there is no room for it."""
        whole = self._joined(self.provenance) + self._joined(self.models)
        return hashlib.sha256(whole.encode()).hexdigest()[:8]

    @property
    def short(self) -> str:
        """One line for a figure's foot or a table's column."""
        return f"quasiphrase {self.provenance['quasiphrase']} {self.id}"

    def of(self, system: str) -> str:
        """Return the signature of one system's figures. A combination rests on every model."""
        own = {system: self.models[system]} if system in self.models else self.models
        return f"{self._joined(self.provenance)}|{self._joined(own)}"

    @staticmethod
    def _joined(parts: Mapping[str, str]) -> str:
        return "|".join(f"{name}:{' '.join(value.split())}" for name, value in parts.items())
