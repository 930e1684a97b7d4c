"""Imports point one way, and the command starts without heavy libraries."""

import ast
import subprocess
import sys
from pathlib import Path

import conspectus

PACKAGE = Path(conspectus.__file__).parent
LAYERS = [  # each may import only itself and those after it
    "__main__ cli",
    "web",
    "collection distributed evaluation",
    "pipeline",
    "overview",
    "assigning explaining scheme",
    "writers",
    "methods",
    "concepts",
    "knowledge",
    "sources readers sample",
    "text",
    "documents settings result errors arrays matrices processes inputs",
]
RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}


def imported(node):
    """The parts of the package that are imported at run time."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("conspectus"):
        yield from node.module.split(".")[1:2] or (alias.name for alias in node.names)
    for child in ast.iter_child_nodes(node):
        yield from imported(child)


def test_imports_point_one_way():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in PACKAGE.rglob("*.py")
        if path != PACKAGE / "__init__.py"
        for name in imported(ast.parse(path.read_bytes()))
        if RANKS.get(name, len(LAYERS))
        < RANKS[path.relative_to(PACKAGE).parts[0].removesuffix(".py")]
    ]
    assert upward == []


def test_no_module_hides_a_public_name():
    assert not {path.stem for path in PACKAGE.iterdir()} & set(conspectus.__all__)


def test_the_command_starts_without_numpy():
    code = "import sys, conspectus.cli.clustering; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
