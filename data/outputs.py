"""The one rule for writing where users keep files.

A command replaces only what it wrote itself and nobody has changed since. Whatever else is in the
way is set aside under a new name, unless it is an input, in which case the command refuses.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path, PurePath
from typing import NamedTuple

from filelock import FileLock

from quasiphrase.data.progress import warn
from quasiphrase.data.renames import rename_together
from quasiphrase.errors import InputError

PRIVATE = ".quasiphrase-written"
"""The folder, beside the results, of their checksums, the lock and unfinished files."""
_LEDGER = "checksums"
_FORMAT_VERSION = 1

Inputs = Iterable[str | os.PathLike[str] | None]


class _Written(NamedTuple):
    command: str
    sha256: str


class Outputs:
    """What *command* will write into *folder*. Make it before the long work, since it may refuse.

    *names* are the paths within the folder that are known beforehand. If *whole*, a run also takes
    away what the last one wrote and it does not. *kept* is the new name of what is set aside.
    """

    def __init__(
        self,
        folder: Path,
        command: str,
        names: Iterable[str],
        inputs: Inputs = (),
        *,
        whole: bool = False,
        kept: str = "{stem}-kept-{number}{suffix}",
    ) -> None:
        self.folder, self._command, self._names = folder, command, set(names)
        self._whole, self._kept = whole, kept
        given = {Path(path) for path in inputs if path}
        self._inputs = {_identity(path): path for path in given if os.path.exists(path)}  # noqa: PTH110
        for parent in {folder, *((folder / name).parent for name in self._names)}:
            _check_writable(parent)
        for name in self._names:
            self._refuse_input(folder / name)

    def written(self) -> set[str]:
        """Name what any command has written here, changed since or not."""
        return set(self._ledger())

    @contextmanager
    def writing(self, tell: Callable[[str], None] = warn) -> Iterator[Path]:
        """Yield an empty folder to fill. On success all that it holds moves in, in one step."""
        private = self.folder / PRIVATE
        staging = private / "partial"
        try:
            private.mkdir(parents=True, exist_ok=True)
            with FileLock(private / "lock"):
                shutil.rmtree(staging, ignore_errors=True)
                try:
                    (staging / "new").mkdir(parents=True)
                    yield staging / "new"
                    aside = self._move_in(staging)
                finally:
                    shutil.rmtree(staging, ignore_errors=True)
        except OSError as error:
            problem = f"the results could not be written ({error.strerror or error})."
            hint = " Is one open in another program?" if isinstance(error, PermissionError) else ""
            raise InputError(f"{problem}{hint} Earlier ones are unchanged.", self.folder) from error
        for old, new in aside:
            tell(f"{old} may hold other work, so it was kept as {new}.")

    def _move_in(self, staging: Path) -> list[tuple[Path, Path]]:
        new = {name: _checksum(staging / "new" / name) for name in self._staged(staging / "new")}
        ledger = self._ledger()
        own = {name for name, entry in ledger.items() if entry.command == self._command}
        aside, out, into = [], [], []
        for name in sorted(own.union(new) if self._whole else new):
            path = self.folder / name
            if name in new:
                self._refuse_input(path)
            elif self._input_at(path):
                continue
            if os.path.lexists(path):
                found = _checksum(path)
                if name in own and found == ledger[name].sha256:
                    out.append((path, staging / "old" / name))
                elif name in new and found == new[name]:
                    continue  # It says the same, and stays its owner's.
                else:
                    aside.append((path, self._free_name(path)))
            ledger.pop(name, None)
            if name in new:
                ledger[name] = _Written(self._command, new[name])
                into.append((staging / "new" / name, path))
        stored = self.folder / PRIVATE / _LEDGER
        (staging / _LEDGER).write_text(json.dumps({"version": _FORMAT_VERSION, "files": ledger}))
        if stored.exists():
            out.append((stored, staging / "old" / PRIVATE))
        for path in filter(Path.is_file, staging.rglob("*")):
            _flush(path)
        # In this order even a power cut mixes no runs, and leaves no file that the ledger lacks.
        rename_together([*aside, *out, (staging / _LEDGER, stored), *into])
        return aside

    def _staged(self, folder: Path, prefix: str = "") -> Iterator[str]:
        """Name each file. A folder that is among our names counts as one."""
        for path in folder.iterdir():
            name = prefix + path.name
            if path.is_dir() and name not in self._names:
                yield from self._staged(path, f"{name}/")
            else:
                yield name

    def _ledger(self) -> dict[str, _Written]:
        """Without a readable one nothing counts as ours, so nothing is lost."""
        try:
            stored = json.loads((self.folder / PRIVATE / _LEDGER).read_bytes())
            files = stored["files"] if stored["version"] == _FORMAT_VERSION else {}
            return {name: _Written(*entry) for name, entry in files.items() if _is_within(name)}
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return {}

    def _input_at(self, path: Path) -> Path | None:
        if path.is_dir():
            held = (p for p in self._inputs.values() if p.resolve().is_relative_to(path.resolve()))
            return next(held, None)
        return self._inputs.get(_identity(path)) if path.exists() else None

    def _refuse_input(self, path: Path) -> None:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise InputError("is not an ordinary file. Write the results elsewhere.", path)
        if given := self._input_at(path):
            problem = "is an input, and would be replaced by the results. Write them elsewhere."
            raise InputError(problem, given)

    def _free_name(self, path: Path) -> Path:
        stem, suffix = (path.name, "") if path.is_dir() else (path.stem, path.suffix)
        names = (self._kept.format(stem=stem, suffix=suffix, number=n) for n in count(1))
        return next(free for free in map(path.with_name, names) if not os.path.lexists(free))


class Output:
    """The same for one file, or for one folder that is replaced whole."""

    def __init__(
        self, path: Path, command: str, inputs: Inputs = (), *, is_folder: bool = False
    ) -> None:
        if path.is_dir() and not is_folder:
            raise InputError("is a folder. Name the file to write.", path)
        self._name = path.name
        self._outputs = Outputs(path.parent, command, [path.name], inputs)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a path at which to make the file or folder."""
        with self._outputs.writing() as staging:
            yield staging / self._name


def _check_writable(folder: Path) -> None:
    existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not existing.is_dir():
        raise InputError("is a file, so results cannot go in it. Name a folder.", existing)
    if not os.access(existing, os.W_OK | os.X_OK):
        raise InputError("cannot be written to. Name another folder for results.", existing)


def _identity(path: Path) -> tuple[int, int]:
    """The same through links and, where the disk ignores it, whatever the letters' case."""
    status = path.stat()
    return status.st_dev, status.st_ino


def _is_within(name: str) -> bool:
    path = PurePath(name)
    return bool(path.parts) and not path.anchor and ".." not in path.parts


def _checksum(path: Path) -> str:
    """Of a file or a whole folder. A link, or what cannot be read, equals nothing that we write."""
    if path.is_symlink() or not os.access(path, os.R_OK):
        return ""
    if path.is_dir():
        parts = [(part.name, _checksum(part)) for part in sorted(path.iterdir())]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _flush(path: Path) -> None:
    if os.access(path, os.W_OK):  # Windows flushes only a file that is open for writing.
        with path.open("rb+") as file:
            os.fsync(file.fileno())
