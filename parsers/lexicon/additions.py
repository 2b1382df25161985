"""Add the user's own WordNet, or ConceptNet, to the home folder; and take them away again."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from quasiphrase.data.atomic import lock_for
from quasiphrase.data.downloads import DownloadError, download, verify
from quasiphrase.data.outputs import Output
from quasiphrase.errors import InputError, ResourceError
from quasiphrase.parsers.lexicon.conceptnet import ConceptNet
from quasiphrase.parsers.lexicon.conceptnet_compiler import compile_conceptnet
from quasiphrase.parsers.lexicon.lexicon import (
    Lexicon,
    own_conceptnet,
    own_wordnet,
    shipped_wordnet,
)

CONCEPTNET_URL = (
    "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz"
)


def add_wordnet(source: Path) -> str:
    """Compile the WordNet at *source* for all later runs, and return its name."""
    # nltk takes a second to import.
    from quasiphrase.parsers.lexicon.wordnet_compiler import compile_wordnet

    output = Output(own_wordnet(), "resources add", [source], is_folder=True)
    with lock_for(own_wordnet()), output.writing() as staging:
        staging.mkdir()
        return compile_wordnet(source, staging, fallback=shipped_wordnet()).source


def add_conceptnet(source: str | Path = CONCEPTNET_URL, sha256: str | None = None) -> str:
    """Compile a dump, given as a file or a web address, for all later runs. Return its version."""
    target = own_conceptnet()
    output = Output(target, "resources add", [source])
    with lock_for(target), _emptied(target.with_name(".conceptnet.scratch")) as scratch:
        table = scratch / target.name
        compile_conceptnet(_fetched(str(source), scratch, sha256), table, Lexicon().languages)
        with output.writing() as partial:
            table.replace(partial)
    with closing(ConceptNet(target)) as added:
        return added.version


@contextmanager
def _emptied(folder: Path) -> Iterator[Path]:
    """The name is fixed, so that the gigabyte that a killed run leaves is cleared by the next."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _fetched(source: str, scratch: Path, sha256: str | None) -> Path:
    if source.lower().startswith(("http://", "https://")):
        try:
            return download(source, scratch / "assertions.csv.gz", sha256)
        except DownloadError as error:
            raise ResourceError(
                f"Downloading ConceptNet failed: {error}. Try again, or fetch the file on another "
                "machine and run: quasiphrase resources add conceptnet FILE"
            ) from error
    path = Path(source).expanduser()
    if not path.is_file():
        raise InputError("no such file. Give ConceptNet's assertions, as .csv or .csv.gz", path)
    if sha256:
        verify(path, sha256, source)
    return path


def remove_wordnet() -> bool:
    """Go back to the shipped WordNet. Return whether the user had added one."""
    with lock_for(own_wordnet()):
        if existed := own_wordnet().exists():
            shutil.rmtree(own_wordnet())
    return existed


def remove_conceptnet() -> bool:
    """Delete the ConceptNet table. Return whether there was one."""
    with lock_for(own_conceptnet()):
        existed = own_conceptnet().exists()
        own_conceptnet().unlink(missing_ok=True)
    return existed
