"""The package's structure, read from its source."""

import ast
from collections import Counter
from pathlib import Path

import fontgan_tf

ROOT = Path(fontgan_tf.__file__).parent
MODULES = {path.relative_to(ROOT): ast.parse(path.read_bytes()) for path in ROOT.rglob("*.py")}
ORDER = ["layers", "ink", "fonts", "scans", "datasets", "weights", "training", "metrics"]
RANK = {name: rank for rank, name in enumerate(ORDER)} | {"glyphs": 10, "handwriting": 10}
RANK |= {"experiments": 11, "studio": 11, "cli": 12}


def imported_parts(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
            yield from (name.split(".")[1] for name in names if name.startswith("fontgan_tf."))


def test_a_package_imports_only_those_below_it():
    wrong = [
        (str(path), other)
        for path, tree in MODULES.items()
        for other in imported_parts(tree)
        if other != (own := Path(path.parts[0]).stem) and other in RANK and RANK[other] >= RANK.get(own, -1)
    ]
    assert not wrong


def test_the_studio_works_through_the_public_api():
    used = {part for path, tree in MODULES.items() if path.parts[0] == "studio" for part in imported_parts(tree)}
    # It takes one limit from `fonts`: the length of a name.
    assert used - set(fontgan_tf.__all__) == {"studio", "errors", "files", "progress", "fonts"}


def test_no_two_classes_are_registered_with_keras_under_one_name():
    classes = (node for tree in MODULES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    names = Counter(node.name for node in classes if any("serializable" in ast.unparse(d) for d in node.decorator_list))
    assert len(names) > 20 and max(names.values()) == 1
