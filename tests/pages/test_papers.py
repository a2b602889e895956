"""Printed papers, and photos of sheets."""

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image

from fontgan_tf import FontganError, Page, PageSetup, PageWriter
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.pages.papers import sheet_for

TEXT = "国田回图园圆" * 9 + "，“一二。”Abc 12——" * 3
CORNERS = np.float32([[130, 70], [730, 110], [770, 1040], [40, 990]])


def first_page(text, setup):
    return next(PageWriter().pages(text, setup))


@pytest.mark.parametrize("vertical", [False, True])
@pytest.mark.parametrize("paper", PageSetup.PAPERS)
def test_the_ink_stays_inside_the_margins(paper, vertical):
    setup = PageSetup("a5", dpi=100, line_height=12, margin=15, paper=paper, vertical=vertical)
    left, top, right, bottom = np.array(ink_box(first_page(TEXT * 3, setup).ink)) / setup.pixels_per_mm
    assert min(left, top, 148 - right, 210 - bottom) > 15 - 1.5  # A stroke may stray a little.


@pytest.mark.parametrize("vertical", [False, True])
@pytest.mark.parametrize("paper", ["squared", "tianzige"])
def test_each_hanzi_is_in_the_middle_of_a_cell(paper, vertical):
    page = first_page("国" * 30, PageSetup("a5", dpi=100, paper=paper, vertical=vertical, indent=0))
    walls = np.asarray(page.image().convert("RGB")) == (116, 184, 146)
    _, cells = cv2.connectedComponents(np.uint8(~(walls.all(axis=-1) | (page.sheet.grounds == 3))), connectivity=4)
    shares = np.bincount(cells.ravel(), page.ink.ravel()) / page.ink.sum()
    assert np.count_nonzero(shares[1:] > 0.5 / 30) == 30 and np.sort(shares[1:])[-30:].sum() > 0.97


def test_a_transparent_page_has_only_ink(tmp_path):
    setup = PageSetup("a5", ink="#102030", dpi=100, transparent=True)
    for suffix in ("png", "pdf", "svg"):
        PageWriter().write("永", tmp_path / f"a.{suffix}", setup)
    pixels = np.asarray(Image.open(tmp_path / "a.png").convert("RGBA"))
    assert (pixels[..., :3] == (16, 32, 48)).all()
    assert np.abs(pixels[..., 3].astype(int) - first_page("永", setup).ink).max() < 9
    shown = pypdfium2.PdfDocument(tmp_path / "a.pdf")[0].render(fill_color=(255, 0, 0, 255)).to_pil().convert("RGB")
    assert shown.getpixel((5, 5)) == (255, 0, 0) and len(shown.getcolors()) > 5
    assert "<rect" not in (tmp_path / "a.svg").read_text("utf-8")


def test_a_scan_has_tinted_grainy_paper():
    corner = np.asarray(first_page("永", PageSetup("a5", dpi=100, scanned=True)).image())[-99:, -99:]
    assert 225 < corner.mean() < 252 and 1 < corner[..., 0].std() < 6


def photograph(printed, path):
    """Saves the blank sheet curled, at an angle, on a desk and unevenly lit. Returns where its points then lie."""
    sheet = np.asarray(Page(sheet_for(printed).lay(sheet_for(printed).blank()), [], printed).image().convert("RGB"))
    height, width = sheet.shape[:2]
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))

    def curl(x):
        return 9 * np.sin(3.4 * x / width) * (printed.paper != "plain")

    sheet = cv2.remap(sheet, x, y - curl(x), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    view = cv2.getPerspectiveTransform(np.float32([[0, 0], [width, 0], [width, height], [0, height]]), CORNERS)
    photo = (
        cv2.warpPerspective(sheet, view, (820, 1100), borderValue=(90, 65, 45)) * np.linspace(0.95, 0.7, 820)[:, None]
    )
    photo += np.random.default_rng(0).normal(0, 2.5, photo.shape[:2])[..., None]
    Image.fromarray(photo.clip(0, 255).astype(np.uint8)).save(path, quality=85)

    def seen(millimetres):
        points = millimetres.reshape(-1, 2) * printed.pixels_per_mm
        return cv2.perspectiveTransform((points + curl(points[:, :1]) * (0, 1))[None], view)[0]

    return seen


@pytest.mark.parametrize(("paper", "vertical"), [("ruled", False), ("squared", False), ("tianzige", True)])
def test_a_photos_lines_and_cells_are_found_and_followed(tmp_path, paper, vertical):
    printed = PageSetup("a5", dpi=120, margin=12, line_height=12, paper=paper, vertical=vertical)
    seen, truth = photograph(printed, tmp_path / "sheet.jpg"), sheet_for(printed)
    page = first_page("国" * 200, PageSetup(dpi=94, paper_photo=tmp_path / "sheet.jpg", vertical=vertical, variation=0))
    sheet, scale = page.sheet, 1100 / page.sheet.page_size[1]
    rows = truth.baselines if truth.cell else truth.baselines[1:]  # A row of a ruled sheet lies between two rules.
    assert len(sheet.baselines) == len(rows) and bool(sheet.cell) == bool(truth.cell)
    for found, row in zip(sheet.baselines, rows, strict=True):
        along = np.linspace((sheet.left, found), (sheet.left + sheet.length, found), 12)
        rule = seen(truth.place(np.linspace((0, row), (truth.size[0], row), 900)))
        assert np.linalg.norm(sheet.place(along)[:, None] * scale - rule, axis=-1).min(axis=1).max() < 3

    # The ink lies between the printed lines, and the rest of the photo is as it was.
    rules = seen(truth.place(np.concatenate([np.linspace((20, y), (120, y), 200) for y in rows])))
    x, y = (rules / scale * page.setup.pixels_per_mm).astype(int).T
    assert (page.ink[y, x] > 127).mean() < 0.02 < (page.ink > 127).mean()
    assert np.abs(np.asarray(page.image())[5, 5].astype(int) - (85, 62, 43)).max() < 15


def test_a_photo_without_lines_is_written_on_inside_its_corners(tmp_path):
    photograph(PageSetup("a5", dpi=120), tmp_path / "sheet.jpg")
    page = first_page("国" * 900, PageSetup(dpi=94, paper_photo=tmp_path / "sheet.jpg"))
    outline = cv2.convexHull(cv2.findNonZero(np.uint8(page.ink > 127))).reshape(-1, 2) * 1100 / len(page.ink)
    assert 50 < min(cv2.pointPolygonTest(CORNERS, point.tolist(), True) for point in outline) < 85


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"paper": "dotted"}, "must be one of plain"),
        ({"paper": "squared", "ruled": True}, "both ruled and squared"),
        ({"scanned": True, "transparent": True}, "both scanned and transparent"),
        ({"paper_photo": "missing.jpg"}, r"missing\.jpg: cannot read"),
        ({"paper_photo": __file__}, "not an image"),
    ],
)
def test_impossible_paper_is_refused(options, message):
    with pytest.raises(FontganError, match=message):
        first_page("永", PageSetup(**options))
