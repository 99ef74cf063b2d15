"""Imports run one way, and what reads, ranks or composes works without Django."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from acrostica.cli import STANDALONE

ROOT = Path(__file__).parents[1]
MUST_NOT_IMPORT = {
    "corpora": {"detection", "annotation", "generation"},
    "detection": {"annotation", "generation"},
    "annotation": {"generation"},
    "generation": {"annotation"},
    "acrostica": {"generation"},
}
WITHOUT_DJANGO = [
    "corpora/formats",
    "detection/commands",
    "detection/evaluation",
    "detection/languages",
    "detection/patterns",
    "detection/ranker",
    "detection/search",
    "generation/commands",
    "generation/guided",
    "generation/poet",
    "generation/steerable",
]


def imports(path):
    """Every module that a file may import, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = path.relative_to(ROOT).parts[: -node.level] if node.level else ()
            module = ".".join(filter(None, [*package, node.module]))
            yield from (f"{module}.{alias.name}" for alias in node.names)


def files_of(module):
    parts = module.split(".")
    for end in range(1, len(parts) + 1):
        stem = ROOT.joinpath(*parts[:end])
        yield from filter(Path.exists, [stem.with_suffix(".py"), stem / "__init__.py"])


@pytest.mark.parametrize("package", MUST_NOT_IMPORT)
def test_imports_run_one_way(package):
    assert not [
        (str(path), name)
        for path in (ROOT / package).rglob("*.py")
        for name in imports(path)
        if name.split(".")[0] in MUST_NOT_IMPORT[package]
    ]


def test_readers_ranker_and_engines_never_reach_django():
    assert all((ROOT / folder).is_dir() for folder in WITHOUT_DJANGO)
    waiting = [path for folder in WITHOUT_DJANGO for path in (ROOT / folder).rglob("*.py")]
    waiting += [path for module, _ in STANDALONE.values() for path in files_of(module)]
    seen = set(waiting)
    while waiting:
        for name in imports(path := waiting.pop()):
            assert not name.startswith(("django", "rest_framework")), f"{path} imports {name}"
            waiting += (new := set(files_of(name)) - seen)
            seen |= new


def test_the_site_starts_without_its_heavy_libraries():
    script = "import sys, acrostica.wsgi; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert not {"torch", "transformers", "numba", "scipy", "pandas", "nltk"} & set(loaded)
