import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
REQUIRED = SETTINGS["project"]["dependencies"]
EXTRAS = SETTINGS["project"]["optional-dependencies"]
OPTIONAL = [
    line for extra, lines in EXTRAS.items() if extra not in ("all", "dev") for line in lines
]
# amrlib imports it without declaring it.
FOR_OTHERS = {"unidecode"}


def imported_modules():
    for folder in SETTINGS["tool"]["setuptools"]["package-dir"].values():
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    yield node.module.partition(".")[0]


def test_what_is_imported_is_declared_and_nothing_else():
    providers = packages_distributions()
    modules = set(imported_modules()) - sys.stdlib_module_names - {"quasiphrase"}
    imported = {canonicalize_name(providers.get(module, [module])[0]) for module in modules}
    declared = {canonicalize_name(Requirement(line).name) for line in REQUIRED + OPTIONAL}
    assert imported == declared - FOR_OTHERS


def test_every_dependency_has_a_lower_bound():
    assert [line for line in REQUIRED + OPTIONAL if ">=" not in line] == []
