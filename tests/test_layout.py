"""The package's structure, read from its source."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import fontgan_tf

ROOT = Path(fontgan_tf.__file__).parent
FLOORS = """
    errors files translation progress command storage ops layers runtime own_code ink strokes fonts scans datasets
    training metrics glyphs,handwriting font_maker pages experiments studio cli
"""
"""Each part imports only earlier ones. Those joined by a comma never import each other."""
RANK = {name: rank for rank, names in enumerate(FLOORS.split()) for name in names.split(",")}


def parsed(pattern):
    """Modules by their dotted names, without the package's own, which leaves "" for that itself."""
    paths = {path.relative_to(ROOT).with_suffix(""): path for path in ROOT.rglob(pattern)}
    return {
        ".".join(p for p in name.parts if p != "__init__"): ast.parse(path.read_bytes()) for name, path in paths.items()
    }


MODULES = parsed("*.py")
LAZY = {
    f"{package}.{alias.name}".lstrip("."): f"{package}.{node.module}".lstrip(".")
    for package, tree in parsed("__init__.pyi").items()
    for node in tree.body
    if isinstance(node, ast.ImportFrom)
    for alias in node.names
}
"""The module behind each name that a package offers."""


def imported_names(tree):
    """All that a module takes from the package, inside functions and for type checkers too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "imports are absolute"
            names = [f"{node.module}.{a.name}" if isinstance(node, ast.ImportFrom) else a.name for a in node.names]
            yield from (name.removeprefix("fontgan_tf.") for name in names if name.startswith("fontgan_tf."))


def part_of(name):
    return name.partition(".")[0]


IMPORTS = {
    module: {name if name in MODULES else LAZY.get(name, name.rpartition(".")[0]) for name in imported_names(tree)}
    - {""}
    for module, tree in MODULES.items()
}


def test_every_part_of_the_package_has_its_floor():
    assert set(map(part_of, MODULES)) - {""} == set(RANK)


def test_a_part_imports_only_earlier_ones():
    pairs = [(module, other) for module in IMPORTS for other in IMPORTS[module] if part_of(other) != part_of(module)]
    assert [(module, other) for module, other in pairs if RANK[part_of(other)] >= RANK[part_of(module)]] == []


def test_no_modules_import_each_other_in_a_circle():
    assert sum(map(len, IMPORTS.values())) > len(IMPORTS)
    TopologicalSorter(IMPORTS).prepare()  # Its error lists the circle.


def test_the_studio_works_through_the_public_api():
    used = {
        part_of(name) for module in MODULES if part_of(module) == "studio" for name in imported_names(MODULES[module])
    }
    # From `ink` it takes the putting of pictures into a web page.
    assert used - set(fontgan_tf.__all__) == {"studio", "errors", "files", "translation", "progress", "ink"}


def classes_in(*parts):
    trees = (tree for module, tree in MODULES.items() if part_of(module) in parts)
    return [node for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)]


def test_no_two_classes_of_the_models_share_a_name():
    """Keras registers a layer by its name, and a weights file names its class."""
    names = Counter(node.name for node in classes_in("layers", "training", "glyphs", "handwriting"))
    assert len(names) > 50 and [name for name, count in names.items() if count > 1] == []


def test_the_package_of_layers_offers_nothing_else():
    trees = (tree for module, tree in MODULES.items() if part_of(module) == "layers")
    functions = [node.name for tree in trees for node in tree.body if isinstance(node, ast.FunctionDef)]
    assert [name for name in functions if not name.startswith("_")] == []
    assert all(node.bases for node in classes_in("layers"))
