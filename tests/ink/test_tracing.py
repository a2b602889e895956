"""Bitmaps to polygons and curves, and back."""

import re

import numpy as np
import pytest
from fontTools.pens.areaPen import AreaPen
from fontTools.svgLib.path import parse_path
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from fontgan_tf.fonts.face import kai
from fontgan_tf.ink.contours import signed_areas, simplify, trace_polygons
from fontgan_tf.ink.curves import crossings, trace_outlines
from fontgan_tf.ink.outline import Outline
from fontgan_tf.ink.raster import rasterise
from fontgan_tf.ink.sheets import to_uint8

seeded = settings(derandomize=True, deadline=None, max_examples=25)


def box(left, top, right, bottom):
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def disc(radius, size=40):
    y, x = np.indices((size, size)) + 0.5 - size / 2
    return to_uint8(radius + 0.5 - np.hypot(x, y))


def blobs(seed, blur, shape=(36, 44)):
    field = ndimage.gaussian_filter(np.random.default_rng(seed).standard_normal(shape), blur)
    return to_uint8(0.5 + field / field.std() * blur)


def count_crossings(polygons):
    """Every edge against every other, with none of the tracer's own code."""
    a, b = np.concatenate(polygons), np.concatenate([np.roll(polygon, -1, axis=0) for polygon in polygons])
    along = (b - a)[:, None]

    def side(points):
        return along[..., 0] * (points - a[:, None])[..., 1] - along[..., 1] * (points - a[:, None])[..., 0]

    straddles = side(a) * side(b) < -1e-6
    return int((straddles & straddles.T).sum()) // 2


def test_a_pixel_holds_the_share_of_it_that_is_covered():
    assert rasterise([box(-1, 0.5, 2.25, 9)], (2, 4)).tolist() == [[128, 128, 32, 0], [255, 255, 64, 0]]
    assert rasterise([np.array([[0, 0], [2, 0], [0, 2]])], (2, 2)).tolist() == [[255, 128], [128, 0]]
    assert rasterise([box(0, 0, 4, 4)], (2, 3), scale=0.25, offset=(1, 1)).tolist() == [[0, 0, 0], [0, 255, 0]]
    assert not rasterise([box(-9, -9, -2, -2), box(20, 0, 30, 30)], (4, 4)).any()


def test_ink_is_positive_holes_are_negative_and_specks_are_dropped():
    image = disc(15) - disc(8)
    image[1, 1] = 255
    areas = sorted(signed_areas(trace_polygons(image)))
    assert areas == pytest.approx([-np.pi * 8**2, np.pi * 15**2], rel=0.005)
    assert len(trace_polygons(image, min_area=0)) == 3


def test_ink_that_touches_the_border_is_closed_along_it():
    (polygon,) = trace_polygons(np.full((5, 9), 255, np.uint8))
    assert [*polygon.min(axis=0), *polygon.max(axis=0)] == [0, 0, 9, 5]


def test_blank_paper_has_no_outline():
    blank = np.zeros((8, 8), np.uint8)
    assert trace_polygons(blank) == simplify([], 1) == trace_outlines([]) == []
    assert [bool(outline) for outline in trace_outlines([blank, disc(9), blank])] == [False, True, False]
    assert trace_outlines([blank])[0].svg_path() == ""


@seeded
@given(st.integers(0, 10**6), st.floats(0.05, 3))
def test_simplified_polygons_stay_within_the_tolerance(seed, tolerance):
    polygons = trace_polygons(blobs(seed, 2))
    for full, simple in zip(polygons, simplify(polygons, tolerance), strict=True):
        edges, offsets = np.roll(simple, -1, axis=0) - simple, full[:, None] - simple
        along = np.clip((offsets * edges).sum(-1) / (edges**2).sum(-1), 0, 1)
        assert len(simple) >= 3
        assert np.linalg.norm(offsets - along[..., None] * edges, axis=-1).min(axis=1).max() <= tolerance + 1e-9


def test_glyphs_keep_their_shape_in_few_points():
    images = kai().render("永藏一鹰口心疆我")[1]
    for image, outline in zip(images, trace_outlines(images), strict=True):
        before, after = image > 127, rasterise(outline.polygons(), image.shape) > 127
        assert (before & after).sum() / (before | after).sum() >= 0.97
        assert len(outline.points) < sum(map(len, trace_polygons(image))) / 2.5


def test_corners_stay_sharp_and_curves_stay_round():
    corners = box(-12, -9, 12, 9) @ np.array([[0.96, 0.28], [-0.28, 0.96]]) + 20.3
    points = trace_outlines([rasterise([corners], (40, 40))])[0].points
    assert np.linalg.norm(points - corners[:, None], axis=-1).min(axis=1).max() < 0.4
    assert len(points) <= 12
    (circle,) = trace_outlines([disc(15)])[0].polygons()
    assert np.abs(np.linalg.norm(circle - 20, axis=1) - 15).max() < 0.25


@seeded
@given(st.integers(0, 10**6), st.sampled_from([0.7, 1.0, 2.0]))
def test_curves_never_cross_even_on_a_grid(seed, blur):
    (outline,) = trace_outlines([blobs(seed, blur)], grid=1 / 8)
    assert np.array_equal(outline.points * 8, np.rint(outline.points * 8))
    assert count_crossings(outline.polygons(0.04)) == 0


def test_a_crossing_is_found_where_it_is():
    bow = Outline(np.array([[0, 0], [20, 10], [20, 0], [0, 10.0]]), np.ones(4, bool), np.array([4]))
    assert np.unique(crossings(bow), axis=0).tolist() == [[10, 5]]


def test_the_svg_path_encloses_the_ink():
    image = disc(15) - disc(8)
    path, pen = trace_outlines([image])[0].placed(2, (5, 5)).svg_path(), AreaPen()
    parse_path(path, pen)
    assert re.fullmatch(r"(M[-\d. LQ]+Z){2}", path)
    assert pen.value == pytest.approx(4 * image.sum() / 255, rel=0.01)
