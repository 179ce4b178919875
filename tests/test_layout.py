"""The layout that docs/development.md describes."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

from conftest import ROOT

LAYERS = [
    *({name} for name in ("compute", "data", "io", "information", "selection", "evaluation")),
    {"study"},
    {"statistics"},
    {"exploration", "explanation", "choosing"},
    {"plots"},
    {"export"},
    {"ui", "cli"},
]
LEVEL = {package: level for level, layer in enumerate(LAYERS) for package in layer}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for path in (ROOT / "mlfs").rglob("*.py")
    if not path.stem.startswith("__")
}


def imported(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in names)


TREES = {module: ast.parse(path.read_bytes()) for module, path in FILES.items()}
ALL_IMPORTS = {module: set(imported(ast.walk(tree))) for module, tree in TREES.items()}
# The one way down: `results.standings()` is a short cut for users.
ALL_IMPORTS["mlfs.study.results"].remove("mlfs.statistics.standings")


def package_of(module):
    return module.split(".")[1]


def users_of(prefix):
    return {
        package_of(module)
        for module, names in ALL_IMPORTS.items()
        if any(f"{name}.".startswith(f"{prefix}.") for name in names)
    }


def test_imports_point_up_the_table():
    upwards = {
        (module, name)
        for module, names in ALL_IMPORTS.items()
        for name in names & FILES.keys()
        if package_of(name) != package_of(module)
        and LEVEL.get(package_of(name), -1) >= max(LEVEL.get(package_of(module), -1), 0)
    }
    assert upwards == set()


def test_no_modules_import_each_other():
    TopologicalSorter(ALL_IMPORTS).prepare()


def test_libraries_stay_in_their_packages():
    assert users_of("streamlit") - {"cli"} == {"ui"}
    assert users_of("numba") | users_of("llvmlite") == {"compute"}
    assert "selection" not in users_of("mlfs.io")


def test_a_name_of_a_module_is_used_once():
    counts = Counter(path.name for path in FILES.values())
    assert [name for name, count in counts.items() if count > 1] == []
