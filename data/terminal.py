"""Keeps the control characters of users' texts and file names from acting on a terminal."""

import os
import re
import stat
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from rich.console import Console

# All but tab and line feed, and the two marks that show text in another order than it has.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e]")


def visible(text: str) -> str:
    r"""Spell out control characters as JSON does, so that JSON still reads back the same.

    >>> print(visible("a\x1b[2Jb"))
    a\u001b[2Jb
    """
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class _Guarded:
    def __init__(self, stream: TextIO) -> None:
        self.unguarded = stream

    def write(self, text: str) -> int:
        self.unguarded.write(visible(text))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def isatty(self) -> bool:
        """No, so that libraries send no colours of their own, which would be spelled out."""
        return False

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unguarded, name)


def guard_streams() -> None:
    """Make all that is printed `visible`, but for output into a file. A pipe may end on screen."""
    if sys.stderr:
        sys.stderr = _Guarded(sys.stderr)
    if sys.stdout and not _is_file(sys.stdout):
        sys.stdout = _Guarded(sys.stdout)


def _is_file(stream: TextIO) -> bool:
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except OSError:
        return False


def unguarded(stream: TextIO) -> TextIO:
    """Return the stream behind the guard, if it has one."""
    return getattr(stream, "unguarded", stream)


def console(*, stderr: bool = False) -> "Console":
    """Return a console whose own styles reach the terminal, and nothing in its text does."""
    from rich.console import Console
    from rich.segment import Segment

    class Guarded(Console):
        def render(self, *arguments: Any, **options: Any) -> Iterable[Segment]:
            for part in super().render(*arguments, **options):
                yield part if part.control else Segment(visible(part.text), part.style)

    stream = unguarded(sys.stderr if stderr else sys.stdout)
    return Guarded(file=stream, markup=False, highlight=False, emoji=False)
