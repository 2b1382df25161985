"""The page's scripts and styles, gathered from their separate files."""

import re
from importlib import resources

_SCRIPT_IMPORT = re.compile(r'^import\s[^;]*?"\./([\w-]+\.js)";\n', re.MULTILINE)
_STYLE_IMPORT = re.compile(r'^@import "([\w-]+\.css)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def script(entry: str) -> str:
    """Join the module *entry* and all that it imports into one script.

    The modules then share one scope, so their top-level names must differ.
    """
    return _EXPORT.sub("", _joined("scripts", entry, _SCRIPT_IMPORT, set()))


def style(entry: str) -> str:
    """Join the stylesheet *entry* and all that it imports."""
    return _joined("styles", entry, _STYLE_IMPORT, set())


def _joined(folder: str, name: str, imports: re.Pattern[str], seen: set[str]) -> str:
    if name in seen:
        return ""
    seen.add(name)
    text = (resources.files("quasiphrase.reports") / "assets" / folder / name).read_text("utf-8")
    return imports.sub(lambda found: _joined(folder, found[1], imports, seen), text)
