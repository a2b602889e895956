"""A written page, and its picture."""

import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from fontgan_tf.pages.page_setup import PageSetup
from fontgan_tf.pages.papers import sheet_for
from fontgan_tf.pages.sheet import GROUNDS, Sheet

_DROPPED_BITS = 3
_SHADES = 256 >> _DROPPED_BITS  # of ink, on each of the grounds
_SCAN_TINT = np.array([0.975, 0.968, 0.945])
_SCAN_SKEW = 0.35  # degrees, at most
_SCAN_BLUR = 0.06  # millimetres
_SCAN_GRAIN, _SCAN_SHADING = 0.012, 0.011  # deviations of the light, from pixel to pixel and across the page
_GRAIN_TILE = 509


class TextRun(NamedTuple):
    """A piece of the user's text and where it is written, in millimetres on the level sheet."""

    text: str
    left: float
    right: float
    baseline: float


@dataclass(frozen=True)
class Page:
    """A written page.

    Attributes:
        ink: uint8, 255 on paper 0.
        lines: Its text, line by line.
        setup: How it looks.
        strokes: With `single_line`, the pen's paths in writing order, each as (n, 2) millimetres from the top left.

    >>> from fontgan_tf import PageWriter
    >>> page = next(PageWriter().pages("你好", PageSetup("a5", dpi=72)))
    >>> page.text, page.image().size
    ('你好', (420, 595))
    """

    ink: np.ndarray
    lines: list[list[TextRun]]
    setup: PageSetup
    strokes: list[np.ndarray] = field(default_factory=list, repr=False)

    @property
    def text(self) -> str:
        """What is written, with a newline after each line but the last."""
        return "\n".join("".join(run.text for run in line) for line in self.lines)

    @cached_property
    def sheet(self) -> Sheet:
        """Where its lines lie."""
        return sheet_for(self.setup)

    @property
    def is_photographic(self) -> bool:
        """Whether its picture has a photo's or a scan's many colours."""
        return self.setup.scanned or bool(self.setup.paper_photo and not self.setup.transparent)

    def image(self) -> Image.Image:
        """The page in its colours: RGBA if it is transparent, RGB if it is photographic, and else with a palette."""
        if self.setup.transparent:
            return self.in_palette().convert("RGBA")
        if not self.is_photographic:
            return self.in_palette()
        photo = self.sheet.photo
        picture = self._on(self.sheet.turned(photo.picture)) if photo else np.asarray(self.in_palette().convert("RGB"))
        return Image.fromarray(self._scanned(picture) if self.setup.scanned else picture)

    def in_palette(self) -> Image.Image:
        """The ink and the printed lines alone. On a transparent page the palette has an alpha channel."""
        image, transparent = Image.fromarray(self.indices()), self.setup.transparent
        image.putpalette(self.palette(transparent).tobytes(), "RGBA" if transparent else "RGB")
        return image

    def indices(self) -> np.ndarray:
        """Each pixel's place in the `palette`. Bare paper is 0."""
        shades = self.ink >> _DROPPED_BITS
        return shades + self.sheet.grounds * _SHADES if self.sheet.rules else shades

    def palette(self, transparent: bool) -> np.ndarray:
        """The uint8 colours from each of the paper's to the ink's. If `transparent`, the white gives way to alpha."""
        grounds = np.array([(*ground, 255) for ground in GROUNDS])
        if transparent:
            grounds[0] = (*self.setup.colour, 0)
        colours = np.rint(np.linspace(grounds, (*self.setup.colour, 255), _SHADES, axis=1)).astype(np.uint8)
        return colours.reshape(-1, 4)[:, : 3 + transparent]

    def placed(self, line: list[TextRun]) -> tuple[np.ndarray, np.ndarray, list[TextRun]] | None:
        """Where a line starts on the finished page, its direction, and its runs measured from there; None if blank."""
        if not line:
            return None
        left, right, baseline = line[0].left, line[-1].right, line[0].baseline
        start, end = ends = self.sheet.place(np.array([(left, baseline), (right, baseline)]))
        # On a photo it is levelled, since readers break a sloping line into pieces.
        ends[:, int(not self.setup.vertical)] = ends[:, int(not self.setup.vertical)].mean()
        length = float(np.hypot(*(end - start)))
        scale = length / (right - left)
        runs = [TextRun(run.text, (run.left - left) * scale, (run.right - left) * scale, 0) for run in line]
        return start, (end - start) / length, runs

    def _on(self, photo: np.ndarray) -> np.ndarray:
        """Ink filters the light, so the photo's shadows fall on it too."""
        filters = np.rint(np.linspace((255, 255, 255), self.setup.colour, 256)).astype(np.uint8)
        return cv2.multiply(photo, cv2.LUT(cv2.merge([self.ink] * 3), filters[None]), scale=1 / 255)

    def _scanned(self, picture: np.ndarray) -> np.ndarray:
        height, width = picture.shape[:2]
        rng = np.random.default_rng(zlib.crc32(self.ink.tobytes()))
        skew = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-_SCAN_SKEW, _SCAN_SKEW), 1)
        picture = cv2.warpAffine(picture, skew, (width, height), borderMode=cv2.BORDER_REPLICATE)
        picture = cv2.GaussianBlur(picture, (0, 0), _SCAN_BLUR * self.setup.pixels_per_mm)
        # The light is kept in bytes, with 200 for full, so that it can be brighter than that too.
        shading = 200 * _SCAN_TINT * rng.normal(1, _SCAN_SHADING, (4, 3, 1))
        light = cv2.resize(np.rint(shading).astype(np.uint8), (width, height), interpolation=cv2.INTER_CUBIC)
        tile = np.rint(rng.normal(0, 200 * _SCAN_GRAIN, (_GRAIN_TILE,) * 2)).astype(np.int8)
        grain = cv2.copyMakeBorder(tile, 0, height, 0, width, cv2.BORDER_WRAP)[:height, :width]
        return cv2.multiply(picture, cv2.add(light, cv2.merge([grain] * 3), dtype=cv2.CV_8U), scale=1 / 200)
