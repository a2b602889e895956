"""The names that users are told of: each still imports, and the examples in the docstrings run."""

import doctest
import importlib
import pkgutil
import re
from contextlib import chdir
from pathlib import Path

import pytest

import fontgan_tf

ROOT = Path(fontgan_tf.__file__).parent
REPOSITORY = Path(__file__).parents[1]


def module_of(path):
    return ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")


def test_every_name_of_a_released_manual_still_imports():
    """The list has those of each release's manual, changelog, data cards and examples. It only ever grows."""
    for name in (REPOSITORY / "tests" / "data" / "released-names.txt").read_text("utf-8").split():
        pkgutil.resolve_name(name)


def test_every_dotted_name_of_the_present_manual_imports():
    pages = [*REPOSITORY.glob("README*.md"), *REPOSITORY.glob("d*/*.md"), *ROOT.glob("assets/weights/*.md")]
    for name in {name for page in pages for name in re.findall(r"\bfontgan_tf(?:\.\w+)+", page.read_text("utf-8"))}:
        pkgutil.resolve_name(name)


@pytest.mark.parametrize("package", sorted(map(module_of, ROOT.rglob("__init__.pyi"))))
def test_every_public_name_has_an_example(package):
    module = importlib.import_module(package)
    assert [name for name in module.__all__ if ">>>" not in (getattr(module, name).__doc__ or "")] == []


@pytest.mark.parametrize("name", sorted(module_of(path) for path in ROOT.rglob("*.py") if b">>>" in path.read_bytes()))
def test_the_examples_run(name, tmp_path):
    """Each in an empty folder. Those that download, or take minutes, are marked +SKIP."""
    runner, report = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS), []
    for example in doctest.DocTestFinder().find(importlib.import_module(name)):
        (tmp_path / example.name).mkdir()
        with chdir(tmp_path / example.name):
            runner.run(example, out=report.append)
    assert not runner.failures, "".join(report)
