"""The plain cutter, which reads nothing: for one character, or for seal script and the like written apart."""

import numpy as np

from fontgan_tf.errors import Message
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.ink.morphology import rim
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.scans.characters.cuts import Cut
from fontgan_tf.scans.characters.grouping import Groups, group_strokes
from fontgan_tf.scans.characters.guides import without_guides
from fontgan_tf.scans.characters.reading import Reading
from fontgan_tf.scans.cleaning.blobs import SOLID, Blobs, extents, union
from fontgan_tf.scans.cleaning.levels import BLANK, pen_width, stretch, strong, to_ink, without_stains
from fontgan_tf.scans.cleaning.paper import Paper
from fontgan_tf.scans.cleaning.straighten import straighten
from fontgan_tf.scans.intake import Rejection
from fontgan_tf.scans.pictures import UnusableError

SMALLEST_CHARACTER = 14
"""In pixels."""

# In characters' sizes.
_SPECK, _SMALL, _LARGE, _FLAT, _SLIVER = 0.2, 0.38, 1.8, 0.45, 0.15
_INTRUSION = 0.15
_WIDEST_CHARACTER = 1.7
# A character's strokes laid end to end, in its sizes: the most that 一 has, and that any has.
_FLAT_CHARACTER_STROKES, _MOST_STROKES = 1.35, 14
_MOST_PIECES = 20
_SMALLEST_PAGE = 129  # pixels
_SOLID_BLOCK = 0.9
_FINEST = 200
_BLOT = 1 / 3  # A disc's strokes are half as wide as it is, and the heaviest faces' about a quarter.


def may_be_a_page(paper: Paper, darkness: np.ndarray) -> bool:
    """False if a glance shows that this is one character, which spares loading the recogniser."""
    mask = strong(darkness * paper.mask())
    if not mask.any():
        return False
    blobs = Blobs(mask)
    shorter, longer = np.sort(np.ptp(union(blobs.boxes).reshape(2, 2), axis=0))
    pen = pen_width(mask)
    strokes = np.count_nonzero(mask) / pen / longer
    if longer > _WIDEST_CHARACTER * shorter:
        return bool(strokes > _FLAT_CHARACTER_STROKES or blobs.count > 4)
    if max(mask.shape) < _SMALLEST_PAGE:
        return False
    if longer > _FINEST / 2 * pen:
        return True
    return bool(blobs.count > _MOST_PIECES or strokes > _MOST_STROKES or group_strokes(mask * np.uint8(255)).is_page())


def read_spaced(paper: Paper, darkness: np.ndarray, turns: int, name: str, rejected: list[Rejection]) -> Reading | None:
    """The characters of a page, told apart by the gaps between them; or None if the picture shows only one.

    Args:
        turns: the quarter turns anticlockwise that set the page upright.
        rejected: what is left out is added to it.
    """
    inside = paper.mask()
    darkness, inside = (np.rot90(each, turns) for each in straighten(darkness * inside, inside, paper.outline))
    ink = _clean(paper, np.ascontiguousarray(darkness))
    groups = group_strokes(ink)
    if not groups.is_page():
        return None
    if groups.size < SMALLEST_CHARACTER:
        raise UnusableError("the characters are under {least} pixels high", least=SMALLEST_CHARACTER)
    faults = _faults(groups, rim(inside))
    centres = (groups.boxes[:, :2] + groups.boxes[:, 2:]) / 2
    shorter_sides = (groups.boxes[:, 2:] - groups.boxes[:, :2]).min(axis=1)
    for fault, (x, y), side in zip(faults, centres / ink.shape[::-1], shorter_sides, strict=True):
        if fault and side > _SPECK * groups.size:
            rejected.append((Message("{name}, {x:.0%} across and {y:.0%} down", name=name, x=x, y=y), fault))
    usable = [index for index, fault in enumerate(faults) if not fault]
    if not usable:
        raise UnusableError("no separate characters were found")
    cuts = [Cut.of(groups.blobs.cut(ink, groups.members[index])[0], name, name) for index in usable]
    for cut in cuts:
        cut.trust = 1.0
    return Reading.of_page(name, cuts, centres[usable], groups.size)


def read_single(paper: Paper, darkness: np.ndarray) -> np.ndarray:
    """The ink of a picture of one character, without guides, specks, or strokes of its neighbours."""
    inside = paper.mask()
    ink = _clean(paper, darkness * inside)
    blobs = Blobs(ink > SOLID)
    if not blobs.count:
        raise UnusableError(BLANK)
    if not paper.is_drawn:
        own = ~_intruders(blobs, rim(inside))
        ink = blobs.keep(ink, own & ~_far_specks(blobs, own))
    return ink


def check_is_hanzi(ink: np.ndarray) -> None:
    """Refuses a dot, bare ruling or a solid block, which would give a confident, wrong style."""
    left, top, right, bottom = ink_box(ink) or (0, 0, 0, 0)
    width, height = right - left, bottom - top
    if max(width, height) < SMALLEST_CHARACTER:
        raise UnusableError("the ink is under {least} pixels across", least=SMALLEST_CHARACTER)
    if (pen := stroke_width(ink)) * _FINEST < max(width, height):
        raise UnusableError("only fine lines, and no character")
    if ink.sum() / 255 / pen > 2 * _MOST_STROKES * max(width, height):
        raise UnusableError("far too many strokes for one character, and no lines of writing were found")
    filled = np.count_nonzero(ink > SOLID) / (width * height)
    if (filled > _SOLID_BLOCK and width < 2 * height) or pen > _BLOT * max(width, height):
        raise UnusableError("a solid block, not a character")


def _clean(paper: Paper, darkness: np.ndarray) -> np.ndarray:
    plain = without_guides(darkness)
    return stretch(plain) if paper.is_drawn and plain is darkness else to_ink(without_stains(plain))


def _faults(groups: Groups, edge: np.ndarray) -> list[str]:
    """Why each group is no sample, or "" if it is one."""
    widths, heights = (groups.boxes[:, 2:] - groups.boxes[:, :2]).T / groups.size
    touching = groups.blobs.touching(edge)
    at_edge = np.array([touching[members].any() for members in groups.members])
    pieces = np.array([len(members) for members in groups.members])
    faults = {
        Message("too small for a character"): (np.maximum(widths, heights) < _SMALL)
        | (groups.areas < _SMALL * groups.size * groups.pen),
        Message("too large for one character: they must not touch"): np.maximum(widths, heights) > _LARGE,
        # In a tight crop most characters touch the edge, and are whole.
        Message("cut by the edge"): at_edge
        & (np.average(at_edge, weights=groups.areas) < 1 / 3 or np.minimum(widths, heights) < _FLAT),
        Message("a line or small print"): (widths < _SLIVER) | ((heights < _FLAT) & (pieces > 3)),
    }
    return [next((fault for fault, found in faults.items() if found[index]), "") for index in range(len(pieces))]


def _intruders(blobs: Blobs, edge: np.ndarray) -> np.ndarray:
    """Blobs that only just reach in from outside. In a tight crop, strokes at the edge are the character's own."""
    touching, size = blobs.touching(edge), np.array(edge.shape[::-1])
    if touching.all():
        return ~touching
    shallow = (np.minimum(blobs.boxes[:, 2:], size - blobs.boxes[:, :2]) < _INTRUSION * size).any(axis=1)
    outside = touching & shallow
    whole = union(blobs.boxes)
    tight = (
        np.concatenate([whole[:2], size - whole[2:]]).max() <= 2 and blobs.areas[touching].sum() > blobs.areas.sum() / 4
    )
    return outside & (not tight)


def _far_specks(blobs: Blobs, own: np.ndarray) -> np.ndarray:
    """Small blobs that lie well away from the character's main strokes."""
    main = union(blobs.boxes[own & (blobs.areas >= 0.1 * blobs.areas[own].max())])
    distances = np.maximum(main[:2] - blobs.boxes[:, 2:], blobs.boxes[:, :2] - main[2:]).max(axis=1)
    shares = blobs.areas / blobs.areas[own].sum()
    return distances > np.where(shares < 0.004, 0.05, 0.3) * extents(main)
