"""Turn the value of ``--parser`` into a parser."""

from pathlib import Path

from quasiphrase.errors import ConfigError
from quasiphrase.parsers.amr.amrlib_parser import AmrlibGraphs
from quasiphrase.parsers.amr.external import ExternalParser
from quasiphrase.parsers.amr.precomputed import PrecomputedGraphs


def load_parser(spec: str, device: str = "auto") -> ExternalParser:
    """Return the parser for ``amrlib:FOLDER``, or for a file of PENMAN graphs."""
    kind, _, folder = spec.partition(":")
    if kind.lower() == "amrlib" and folder:
        return ExternalParser(AmrlibGraphs(Path(folder).expanduser(), device))
    path = Path(spec).expanduser()
    if not path.is_file():
        found = "is a folder" if path.is_dir() else "is not a file"
        raise ConfigError(
            f"The parser {spec!r} {found}. Give a file of PENMAN graphs, or amrlib:FOLDER."
        )
    return ExternalParser(PrecomputedGraphs(path))
