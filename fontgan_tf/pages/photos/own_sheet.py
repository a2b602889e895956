"""Surveying a photo of a sheet: where its lines or cells are, or else its corners."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from fontgan_tf.errors import FontganError
from fontgan_tf.files import naming_os_errors
from fontgan_tf.pages.page_setup import PageSetup
from fontgan_tf.pages.photos.printed_lines import find_lines, on_paper
from fontgan_tf.pages.photos.ruled_mesh import Mesh, mesh_of
from fontgan_tf.pages.photos.sheet_photo import SheetPhoto
from fontgan_tf.pages.sheet import CELL_SHARE, Sheet, plain_sheet
from fontgan_tf.scans.pictures import UnusableError, open_pictures

_SURVEY_SIDE, _NARROWEST_SURVEY = 1400, 200
_INSET = 0.3  # line heights between the end of a line and the writing


def photographed_sheet(setup: PageSetup) -> Sheet:
    """The sheet in `setup.paper_photo`, as large as fits on the paper's size. It is surveyed once for many pages."""
    path = Path(setup.paper_photo or "")
    try:
        with naming_os_errors(path, "read"):
            # The ink may be decided later, and makes no difference to the sheet.
            return _surveyed(replace(setup, ink=None), path, path.stat().st_mtime_ns)
    except UnusableError as error:
        raise FontganError("{path}: {reason}", path=path, reason=error) from error


@lru_cache(maxsize=1)
def _surveyed(setup: PageSetup, path: Path, _modified: int) -> Sheet:
    _, photo = next(open_pictures(path))
    photo = photo.convert("RGB").rotate(90 * setup.vertical, expand=True)
    survey = ImageOps.contain(photo, (_SURVEY_SIDE, _SURVEY_SIDE))
    if min(survey.size) < _NARROWEST_SURVEY:
        raise UnusableError("too narrow to show a sheet of paper")
    grey = np.asarray(survey.convert("L"))
    mesh = mesh_of(find_lines(grey), find_lines(np.ascontiguousarray(grey.T)), survey.size)

    mm = min(np.sort(setup.millimetres) / np.sort(survey.size))  # of one of the survey's pixels
    width, height = (round(side * mm * setup.pixels_per_mm) for side in survey.size)
    picture = np.asarray(photo.resize((width, height), Image.Resampling.BICUBIC))
    sheet = _lined(setup, mesh, mm, picture) if mesh else _unlined(setup, grey, mm, picture)
    if not sheet.baselines or sheet.length < sheet.pitch:
        raise UnusableError("the sheet in it has no room for a line inside the margins")
    return sheet


def _lined(setup: PageSetup, mesh: Mesh, mm: float, picture: np.ndarray) -> Sheet:
    nodes = (mesh.nodes + 0.5) * mm
    heights, widths = (np.linalg.norm(np.diff(nodes, axis=axis), axis=-1).mean(axis=1 - axis) for axis in (0, 1))
    row = float(np.median(heights[mesh.rows]))
    # Rows that are further from the camera look smaller, but are all alike on the level sheet.
    heights, widths = np.where(mesh.rows, row, heights), np.full_like(widths, row) if mesh.has_cells else widths
    x, y = (row + np.append(0, steps.cumsum()) for steps in (widths, heights))
    inset = 0 if mesh.has_cells else _INSET * row
    # A stop may hang past the last cell, and must not leave the photo.
    kept_free = row * (mesh.has_cells and nodes[..., 0].max() + row / 2 > picture.shape[1] / setup.pixels_per_mm)
    return Sheet(
        setup,
        size=(x[-1] + row, y[-1] + row),
        left=row + inset,
        length=x[-1] - row - 2 * inset - kept_free,
        baselines=y[1:][mesh.rows].tolist(),
        pitch=row / CELL_SHARE if mesh.has_cells else row,
        cell=row * mesh.has_cells,
        photo=SheetPhoto(picture, setup.pixels_per_mm, x, y, nodes),
    )


def _unlined(setup: PageSetup, grey: np.ndarray, mm: float, picture: np.ndarray) -> Sheet:
    """A sheet without lines is written on between its four corners, with the usual margins."""
    outlines, _ = cv2.findContours(
        on_paper(cv2.medianBlur(grey, 5)).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    points = max(outlines, key=cv2.contourArea)[:, 0] * mm
    corners = np.array([[points[(points @ (across, down)).argmax()] for across in (-1, 1)] for down in (-1, 1)])
    height, width = (float(np.linalg.norm(np.diff(corners, axis=axis), axis=-1).mean()) for axis in (0, 1))
    # A finer mesh keeps straight rows straight where the sheet is seen at an angle.
    shares = np.linspace(0.02, 0.98, 9)
    weights = np.stack([1 - shares, shares], axis=1)
    nodes = np.einsum("ri,cj,ijk->rck", weights, weights, corners)
    photo = SheetPhoto(picture, setup.pixels_per_mm, shares * width, shares * height, nodes)
    return replace(plain_sheet(setup, width, height), photo=photo)
