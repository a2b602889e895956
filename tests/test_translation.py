"""Every message that a user of the products can meet is in the Chinese catalogue, with the same arguments."""

import ast
import os
import pickle
import re
import subprocess
import sys
import tomllib
from errno import EACCES, EISDIR, ENAMETOOLONG, ENOENT, ENOSPC, ENOTDIR, EROFS
from pathlib import Path
from string import Formatter

import jinja2
import pytest

import fontgan_tf
from fontgan_tf.errors import FontganError, Message
from fontgan_tf.translation import catalogue, translated, user_language

ROOT = Path(fontgan_tf.__file__).parent
PRODUCTS = """
    command.py files storage/archive.py ink strokes fonts scans font_maker pages studio
    glyphs/character_sets.py glyphs/style.py glyphs/tuning.py handwriting/fewshot/letter_fit.py
    cli/common.py cli/font.py cli/studio.py cli/template.py cli/write.py
"""
"""What `font`, `write`, `synth`, `template` and `studio` can say. Researchers' commands speak English."""
SYSTEM_MESSAGES = set(map(os.strerror, [EACCES, EISDIR, ENAMETOOLONG, ENOENT, ENOSPC, ENOTDIR, EROFS]))
ADVICE = tomllib.loads((ROOT / "studio" / "advice.toml").read_text("utf-8"))
CHINESE = catalogue("zh")
FILES = (path for part in PRODUCTS.split() for path in ROOT.glob(part if "." in part else f"{part}/**/*.py"))
MODULES = {path: ast.parse(path.read_bytes()) for path in FILES}


def calls_of(*functions):
    """The place and the node of each call, with any constant of its module that it is given put in."""
    for path, tree in MODULES.items():
        constants = {ast.unparse(node.targets[0]): node.value for node in tree.body if isinstance(node, ast.Assign)}
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            if ast.unparse(call.func) in functions:
                first = constants.get(ast.unparse(call.args[0]), call.args[0])
                named = {each.arg: constants.get(ast.unparse(each.value), each.value) for each in call.keywords}
                yield f"{path.relative_to(ROOT)}:{call.lineno}", first, named


def page_templates():
    for path in (ROOT / "studio" / "templates").iterdir():
        for call in jinja2.Environment().parse(path.read_text("utf-8")).find_all(jinja2.nodes.Call):
            if getattr(call.node, "name", "") == "_" and isinstance(call.args[0], jinja2.nodes.Const):
                yield call.args[0].value


def fields(template):
    """Each field's name and format. A translation may put quotation marks of its own in the place of `!r`."""
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name is not None}


def is_english(node):
    """Whether an expression is plain text with words in it, which could not be translated."""
    if isinstance(node, ast.JoinedStr | ast.IfExp | ast.BinOp | ast.BoolOp):
        return any(map(is_english, ast.iter_child_nodes(node)))
    return isinstance(node, ast.Constant) and bool(re.search("[a-z]{2} | [a-z]{2}|[a-z]ing$", str(node.value)))


CALLS = list(calls_of("Message", "FontganError", "UnusableError"))
LITERAL = [(place, first.value, named) for place, first, named in CALLS if isinstance(first, ast.Constant)]
TEMPLATES = {template for _, template, _ in LITERAL} | {*page_templates(), *ADVICE.values()}


def test_no_message_is_put_together_before_it_can_be_translated():
    assert [place for place, first, _ in CALLS if isinstance(first, ast.JoinedStr | ast.BinOp | ast.IfExp)] == []
    assert [place for place, _, named in CALLS if any(map(is_english, named.values()))] == []
    assert [place for place, first, _ in calls_of("progress", "warn") if is_english(first)] == []


def test_every_template_is_given_its_arguments():
    assert [place for place, template, named in LITERAL if {name for name, _ in fields(template)} != set(named)] == []


def test_the_catalogue_has_every_template_and_no_other():
    assert len(TEMPLATES) > 200 and sorted(TEMPLATES - CHINESE.keys()) == []
    assert sorted(CHINESE.keys() - TEMPLATES - SYSTEM_MESSAGES) == []


def test_a_translation_has_its_templates_arguments():
    assert [english for english, chinese in CHINESE.items() if fields(english) != fields(chinese)] == []


def test_the_studios_advice_stands_for_messages_that_are_still_given():
    for theirs, ours in ADVICE.items():
        assert theirs in TEMPLATES and fields(ours) <= fields(theirs) and not re.search("--|`", ours), theirs


def test_the_studio_has_advice_of_its_own_for_every_flag_that_it_could_be_told_of():
    reached = re.compile(r"(scans|fonts|pages|font_maker)[/\\](?!job|sources)")
    flagged = {template for place, template, _ in LITERAL if reached.match(place) and re.search("--|`", template)}
    assert flagged <= ADVICE.keys()


def test_only_messages_are_translated_and_the_users_text_stays_as_it_is():
    reason = FontganError("{path}: the folder holds no files", path="Cancel {0}")
    error = pickle.loads(pickle.dumps(FontganError("error: {cause}", cause=reason)))
    assert str(error) == "error: Cancel {0}: the folder holds no files"
    assert translated(error.message, CHINESE) == "错误：Cancel {0}：文件夹里没有文件"
    assert translated(error.message.renamed(str.upper), {}) == "error: CANCEL {0}: the folder holds no files"
    assert translated(Message("not in {the} catalogue"), CHINESE) == "not in {the} catalogue"


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "zh_TW.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "zh_CN.UTF-8", "LANGUAGE": "en"}, "en"),
        ({"LANG": "de_DE.UTF-8", "LANGUAGE": "zh_CN:en"}, "zh"),
        ({}, "zh"),
    ],
)
def test_the_language_is_that_of_the_variables_or_else_of_the_system(monkeypatch, variables, language):
    for name in "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG":
        monkeypatch.setenv(name, variables.get(name, ""))
    monkeypatch.setattr("locale.getlocale", lambda: ("Chinese (Simplified)_China", "936"))
    assert user_language() == language


def test_the_command_gives_its_error_in_chinese(tmp_path):
    command = [sys.executable, "-m", "fontgan_tf.cli", "font", "照片.jpg"]
    options = {"cwd": tmp_path, "env": os.environ | {"LANGUAGE": "zh", "PYTHONUTF8": "1"}, "encoding": "utf-8"}
    refused = subprocess.run(command, capture_output=True, **options)
    assert (refused.returncode, refused.stderr) == (2, "错误：照片.jpg：无法读取：没有这个文件或文件夹\n")
