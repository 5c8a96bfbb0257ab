"""Imports point one way, and stand at the top of their files."""

import ast
import re

from tests.unit.conftest import CHECKOUT

PACKAGE = CHECKOUT / "generator/jetforge"
LAYERS = (
    *(
        "cli",
        "building publishing",
        "delivery",
        "runs",
        "inputs",
        "rendering",
        "wheels",
        "host",
        "planning",
    ),
    *("spec", "catalog", "engine registry diagnosis", "support"),
)
DEPTHS = {name: depth for depth, names in enumerate(LAYERS) for name in names.split()}


def test_a_folder_imports_only_itself_and_those_below_it():
    assert {path.name for path in PACKAGE.glob("*.py")} == {"__init__.py", "__main__.py"}
    for path in PACKAGE.glob("*/**/*.py"):
        own = path.relative_to(PACKAGE).parts[0]
        for other in re.findall(r"(?:from|import) jetforge\.(\w+)", path.read_text()):
            assert other == own or DEPTHS[other] > DEPTHS[own], f"{path} imports {other}"


def test_no_function_imports():
    for path in PACKAGE.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text()))
        for function in (node for node in nodes if isinstance(node, ast.FunctionDef)):
            late = [x for x in ast.walk(function) if isinstance(x, ast.Import | ast.ImportFrom)]
            assert not late, f"{path}: {function.name}"


def test_only_the_registry_of_recipes_knows_them():
    for path in PACKAGE.rglob("*.py"):
        assert not re.search(r"import.* planning\.recipes\.|recipes\.\w+ import", path.read_text())
