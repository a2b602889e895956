"""The notices, the citation, the manual's links and API page, and the notebook."""

import importlib
import json
import re
from pathlib import Path

import pytest

import fontgan_tf
from fontgan_tf.files import ASSETS
from fontgan_tf.fonts.face import Face

ROOT = Path(__file__).parents[1]
PAGES = sorted(page for pattern in ("*.md", "docs/*.md", "datasets/*.md") for page in ROOT.glob(pattern))


def text_of(name):
    return (ROOT / name).read_text("utf-8")


def test_every_asset_has_a_notice_and_every_notice_an_asset():
    rows = [line.split("|") for line in text_of("THIRD-PARTY-NOTICES.md").splitlines() if line.startswith("| `")]
    matches = [set(ASSETS.glob(pattern)) for row in rows for pattern in re.findall("`(.+?)`", row[1])]
    notices = {ASSETS / path for row in rows for path in re.findall(r"\(fontgan_tf/assets/(.+?)\)", row[4])}
    assert all(matches)
    assert notices.union(*matches) == {path for path in ASSETS.rglob("*") if path.is_file()}
    elsewhere = {path.suffix for path in ASSETS.parent.rglob("*.*") if ASSETS not in path.parents}
    assert elsewhere <= {".py", ".pyc", ".pyi", ".typed", ".html", ".css", ".js", ".toml"}


def test_the_citation_and_changelog_have_this_version():
    assert f"\nversion: {fontgan_tf.__version__}\n" in text_of("CITATION.cff")
    assert re.search("^## (.+)", text_of("CHANGELOG.md"), re.MULTILINE)[1] == fontgan_tf.__version__


def anchors(page):
    headings = re.findall("^#+ (.+)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub("```.*?```", "", text_of(page), flags=re.DOTALL)
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)" ]+)', prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


@pytest.mark.parametrize("readme", ["README.md", "README.zh-CN.md"])
def test_a_readme_lists_every_page(readme):
    assert not [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in text_of(readme)]


@pytest.mark.parametrize("module", ["", ".glyphs", ".handwriting", ".layers"])
def test_every_public_name_is_on_the_api_page(module):
    documented = set(re.findall(r"`(\w+)", text_of("docs/api.md")))
    assert not set(importlib.import_module("fontgan_tf" + module).__all__) - documented


def test_the_notebook_goes_from_samples_to_a_font(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"display": [].append}
    for cell in json.loads(text_of("examples/samples-to-font.ipynb"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    face = Face("MyHand.ttf")
    assert face.name == "My Hand" and face.render("床前明月光，Aa")[0] == "床前明月光，Aa"
