"""A page as SVG: outlines under invisible text, or for a plotter the pen's paths alone. Lengths are millimetres."""

import base64
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

import cv2
import numpy as np

from fontgan_tf.ink.contours import trace_polygons
from fontgan_tf.pages.formats.packing import TEXT_SIZE, as_jpeg
from fontgan_tf.pages.page import Page, TextRun
from fontgan_tf.pages.page_setup import Colour
from fontgan_tf.pages.sheet import RULE_WIDTH, WHITE, Rule

_STEP = 0.01  # Paths are in whole numbers of this.
_TOLERANCE = 0.02
_PLOTTER_PEN = 0.4


def save_svg(page: Page, path: Path) -> None:
    """Writes one page."""
    width, height = (round(side, 2) for side in page.sheet.page_size)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" '
        f'viewBox="0 0 {width} {height}">',
        *(_strokes(page) if page.setup.single_line else [*_picture(page), *_text(page)]),
        "</svg>\n",
    ]
    path.write_bytes("\n".join(parts).encode())


def _strokes(page: Page) -> Iterator[str]:
    """A plotter would draw the paper and the invisible text too, so they are left out."""
    pen = f'stroke="{_hex(page.setup.colour)}" stroke-width="{_PLOTTER_PEN / _STEP:g}"'
    yield f'<g fill="none" {pen} stroke-linecap="round" stroke-linejoin="round" transform="scale({_STEP})">'
    yield from (f'<path d="{_path([stroke], closed=False)}"/>' for stroke in page.strokes)
    yield "</g>"


def _picture(page: Page) -> Iterator[str]:
    setup, sheet = page.setup, page.sheet
    if page.is_photographic:
        data = base64.b64encode(as_jpeg(page)).decode()
        yield f'<image width="100%" height="100%" href="data:image/jpeg;base64,{data}"/>'
        return
    if not setup.transparent:
        yield f'<rect width="100%" height="100%" fill="{_hex(WHITE)}"/>'
    yield f'<g stroke-width="{RULE_WIDTH}">{"".join(_rule(rule, page) for rule in sheet.rules)}</g>'
    outlines = _path((polygon / setup.pixels_per_mm for polygon in trace_polygons(page.ink)), closed=True)
    yield f'<path fill="{_hex(setup.colour)}" transform="scale({_STEP})" d="{outlines}"/>'


def _rule(rule: Rule, page: Page) -> str:
    (x1, y1), (x2, y2) = page.sheet.place(np.reshape(rule[1:5], (2, 2)) + RULE_WIDTH / 2).round(2)
    dashes = f' stroke-dasharray="{rule.dash:.3f}"' * bool(rule.dash)
    return f'<path stroke="{_hex(rule.colour)}"{dashes} d="M{x1} {y1}L{x2} {y2}"/>'


def _path(lines: Iterable[np.ndarray], closed: bool) -> str:
    """Straight steps, each from the last point. They are too short to be seen as such, and far quicker than curves."""
    parts = []
    for line in lines:
        points = cv2.approxPolyDP((line / _STEP).astype(np.float32), _TOLERANCE / _STEP, closed)[:, 0].round()
        points[1:] = points[1:] - points[:-1]
        steps = " ".join(map(str, points[1:].astype(int).ravel().tolist())).replace(" -", "-") or "0 0"
        parts.append(f"M{points[0, 0]:.0f} {points[0, 1]:.0f}l{steps}{'z' * closed}")
    return "".join(parts)


def _text(page: Page) -> Iterator[str]:
    size = page.sheet.pitch * TEXT_SIZE
    yield f'<g fill-opacity="0" font-family="sans-serif" font-size="{size:.2f}" xml:space="preserve">'
    for origin, direction, runs in filter(None, map(page.placed, page.lines)):
        (x, y), (across, down) = origin, direction
        place = f"matrix({across:.4f} {down:.4f} {-down:.4f} {across:.4f} {x:.2f} {y:.2f})"
        yield f'<text transform="{place}">{"".join(map(_run, runs))}</text>'
    yield "</g>"


def _run(run: TextRun) -> str:
    place = f'x="{run.left:.1f}" textLength="{run.right - run.left:.1f}"'
    return f'<tspan {place} lengthAdjust="spacingAndGlyphs">{escape(run.text)}</tspan>'


def _hex(colour: Colour) -> str:
    return "#" + bytes(colour).hex()
