import doctest
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = ("graphs", "data", "parsers", "hybrid", "reports", "src/quasiphrase")
WITH_EXAMPLES = sorted(
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    .removeprefix("src.quasiphrase.")
    .removesuffix(".__init__")
    for folder in FOLDERS
    for path in (ROOT / folder).rglob("*.py")
    if "    >>> " in path.read_text(encoding="utf-8")
)


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_examples_in_a_module_are_true(name):
    failed, attempted = doctest.testmod(import_module(f"quasiphrase.{name}"))
    assert attempted and not failed
