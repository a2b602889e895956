"""From a picture to darkness on paper: which way round the ink is, how the light falls, and where the desk begins."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageOps

from fontgan_tf.ink.morphology import border, closing, dilate, erode, minus, opening, subsample, tiles
from fontgan_tf.scans.cleaning.blobs import Blobs
from fontgan_tf.scans.cleaning.polarity import ink_is_light
from fontgan_tf.scans.pictures import UnusableError

_MIN_CONTRAST = 24
_DIM = 160  # A picture is brightened to this, since contrast is judged in levels of grey.
_SMALLEST_PAGE = 300
_SURVEY_SIDE = 600
_MAP_SIDE = 200
# Windows, as shares of the longer side, that are tried for wiping out the strokes.
_WINDOWS = (1 / 50, 1 / 25, 1 / 12, 1 / 6)
_FINE_WRITING = 2 / 25
_EDGES_LEFT = 0.12
# Paper in a shadow is darker and a little tinted; past these limits it is something else.
_DEEPEST_SHADOW = 0.3
_GREATEST_TINT = 0.25
# Writing and ruling roughen less of a neighbourhood than this; a desk's grain, more.
_MOSTLY_ROUGH = 0.55
_PAPER_MARGIN = 0.008
_THREADS = 2  # for a photo's four bands


@dataclass(frozen=True)
class Paper:
    """A picture with the light evened out.

    Attributes:
        darkness: (H, W) uint8, 0 for bare paper and 255 for black.
        colours: the same for red, green and blue, or nothing for a grey picture.
        outline: the paper's convex outline as x and y, or None if it fills the picture.
        is_drawn: whether this is a flat, computer-made image of one colour, which needs no cleaning.
    """

    darkness: np.ndarray
    colours: tuple[np.ndarray, ...] = ()
    outline: np.ndarray | None = None
    is_drawn: bool = False

    def mask(self) -> np.ndarray:
        """True on the paper, a little inside its edge."""
        if self.outline is None:
            return np.ones(self.darkness.shape, bool)
        sheet = Image.new("1", self.darkness.shape[::-1])
        ImageDraw.Draw(sheet).polygon(self.outline.ravel().tolist(), 1)
        return erode(np.array(sheet.convert("L")) > 0, round(2 * _PAPER_MARGIN * max(sheet.size)))


def find_paper(picture: Image.Image) -> Paper:
    """Divides a picture by the brightness of its bare paper, which is what is left when the strokes are closed over."""
    grey = np.asarray(picture.convert("L"))
    if _MIN_CONTRAST < (brightest := int(subsample(grey, _SURVEY_SIDE).max())) < _DIM:
        picture = picture.point(lambda value: value * _DIM / brightest)
        grey = np.asarray(picture.convert("L"))
    if ink_is_light(subsample(grey, _SURVEY_SIDE)):
        picture, grey = ImageOps.invert(picture), 255 - grey
    bands = [np.asarray(band) for band in picture.split()]
    if all(np.array_equal(subsample(band, _SURVEY_SIDE), subsample(grey, _SURVEY_SIDE)) for band in bands):
        bands = []
    if not bands and _is_drawn(grey):
        return Paper(_darkness(grey, grey.max(keepdims=True)), is_drawn=True)
    share = _stroke_window(subsample(grey, _SURVEY_SIDE))
    is_page = share <= _FINE_WRITING and min(grey.shape) >= _SMALLEST_PAGE
    on_desk = np.quantile(border(grey), 0.97) < 0.8 * np.quantile(subsample(grey, _MAP_SIDE), 0.8)
    # In a crop of a word or a character, what is dark along the edge is a stroke, not a desk.
    bare_paper = partial(_bare_paper, window=round(share * max(grey.shape)), padded=is_page or on_desk)
    with ThreadPoolExecutor(_THREADS) as pool:
        bare = list(pool.map(bare_paper, (grey, *bands)))
        darkness, *colours = pool.map(_darkness, (grey, *bands), bare)
    if is_page:
        if np.quantile(subsample(_middle(darkness), _MAP_SIDE), 0.3) > 1.5 * _MIN_CONTRAST:
            raise UnusableError("shows no bare paper")
        # Between fine strokes the paper itself shows, and tells its edge more exactly.
        return Paper(darkness, tuple(colours), _outline([grey, *bands], darkness))
    may_have_desk = on_desk or min(grey.shape) >= _SMALLEST_PAGE
    return Paper(darkness, tuple(colours), _outline(bare, np.zeros_like(darkness)) if may_have_desk else None)


def _bare_paper(band: np.ndarray, window: int, padded: bool) -> np.ndarray:
    """The band with its strokes closed over. Padding keeps a sliver along the edge from being taken for one."""
    pad = window // 2 if padded else 0
    return closing(np.pad(band, pad, "edge"), window)[pad : pad + band.shape[0], pad : pad + band.shape[1]]


def _darkness(band: np.ndarray, bare: np.ndarray) -> np.ndarray:
    light = np.maximum(bare, _MIN_CONTRAST).astype(np.uint16)
    darkness = (((bare - band) * np.uint16(255) + light // 2) // light).astype(np.uint8)
    # Closing finds the top of the paper's grain, so bare paper still has some darkness.
    return minus(darkness, min(int(np.quantile(subsample(darkness, _MAP_SIDE), 0.3)), _MIN_CONTRAST))


def _is_drawn(grey: np.ndarray) -> bool:
    """Whether all that is not exactly the paper's value is a stroke or its edge."""
    paper, ink = int(grey.max()), int(grey.min())
    marked = grey < paper
    near_stroke = dilate(grey < paper - (paper - ink) // 2, 7)
    broad = erode(marked & (grey > ink + (paper - ink) // 8), 7)
    stray = np.count_nonzero(marked & ~near_stroke | broad)
    return bool(paper - ink > _MIN_CONTRAST and stray <= 0.01 * np.count_nonzero(marked) and marked.mean() < 0.8)


def _middle(image: np.ndarray) -> np.ndarray:
    height, width = image.shape
    return image[height // 5 : height - height // 5, width // 5 : width - width // 5]


def _stroke_window(grey: np.ndarray) -> float:
    """Twice the smallest window that wipes out nearly all the sharp edges that any window can."""

    def steps(image: np.ndarray) -> np.ndarray:
        return dilate(_middle(image), 3) - erode(_middle(image), 3)

    # The edges of shadows and of a desk's grain are gentler than those of ink.
    sharp = max(0.4 * steps(grey).max(), _MIN_CONTRAST)
    closed = (closing(grey, round(share * max(grey.shape))) for share in (0, *_WINDOWS, 1 / 3))
    whole, *left, lasting = (np.count_nonzero(steps(image) > sharp) for image in closed)
    allowed = lasting + _EDGES_LEFT * (whole - lasting)
    return 2 * next((share for share, count in zip(_WINDOWS, left, strict=True) if count <= allowed), 1 / 3)


def _outline(bands: list[np.ndarray], darkness: np.ndarray) -> np.ndarray | None:
    """The hull of the largest area that has the colour and smoothness of the bright part of the picture's middle."""
    side = max(2, max(darkness.shape) // _MAP_SIDE)

    def tile_quantile(image: np.ndarray, share: float) -> np.ndarray:
        values = np.sort(tiles(image, side)[..., :: max(1, side - 3)], axis=2)
        return values[..., round(share * (values.shape[2] - 1))]

    grain = tile_quantile(darkness, 0.4)
    rows, columns = grain.shape
    brightness, *colours = (np.log(tile_quantile(band, 0.75) + 8.0) for band in bands)
    surely = np.zeros(grain.shape, bool)
    _middle(surely)[:] = _middle(brightness) >= np.quantile(_middle(brightness), 0.75)
    like = brightness > np.median(brightness[surely]) + np.log(_DEEPEST_SHADOW)
    rough = grain > 2 * np.median(grain[surely]) + _MIN_CONTRAST / 2
    desk = cv2.blur(rough.astype(np.float32), (11, 11)) > _MOSTLY_ROUGH
    like &= ~closing(rough & dilate(desk, 15), 7)
    if colours:
        tints = np.stack([colours[0] - colours[1], colours[2] - colours[1]], axis=-1)
        like &= np.linalg.norm(tints - np.median(tints[surely], axis=0), axis=-1) < _GREATEST_TINT
    areas = Blobs(opening(closing(like, 3), 7))
    if not areas.count or border(like).mean() > 0.9:
        return None
    sheet = areas.labels == areas.areas.argmax() + 1
    y, x = np.nonzero(sheet & ~erode(np.pad(sheet, 1), 3)[1:-1, 1:-1])
    corners = np.concatenate([np.stack([x + right, y + down], axis=1) for right in (0, 1) for down in (0, 1)])
    hull = cv2.convexHull(corners.astype(np.int32))[:, 0]
    # The tiles leave a remainder at the right and bottom, which belongs to the last of them.
    size = np.array(darkness.shape[::-1])
    return np.where(hull == (columns, rows), size, hull * (size // (columns, rows))).astype(float)
