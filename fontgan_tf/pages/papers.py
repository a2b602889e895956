"""The papers that can be written on. Lengths are millimetres."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from fontgan_tf.pages.page_setup import PageSetup
from fontgan_tf.pages.sheet import BLUE, CELL_SHARE, GREEN, PALE_GREEN, PINK, Rule, Sheet, plain_sheet

_MARGIN_RULE_GAP = 3.0
_DASHES_PER_CELL = 6


def sheet_for(setup: PageSetup) -> Sheet:
    """The sheet that `setup` describes."""
    if setup.paper_photo:
        from fontgan_tf.pages.photos.own_sheet import photographed_sheet

        return photographed_sheet(setup)
    return _printed_sheet(setup)


@lru_cache(maxsize=2)
def _printed_sheet(setup: PageSetup) -> Sheet:
    width, height = setup.millimetres[::-1] if setup.vertical else setup.millimetres
    sheet = plain_sheet(setup, width, height)
    if setup.ruling == "plain":
        return sheet
    return _ruled(sheet) if setup.ruling == "ruled" else _with_cells(sheet)


def _ruled(sheet: Sheet) -> Sheet:
    (width, height), x = sheet.size, sheet.left - _MARGIN_RULE_GAP
    if not sheet.setup.vertical:
        rules = [*(Rule(BLUE, 0, y, width, y) for y in sheet.baselines), Rule(PINK, x, 0, x, height)]
    else:  # the red columns of letter paper
        ys, ends = [sheet.setup.margin, *sheet.baselines], (x, width - x)
        rules = [Rule(PINK, x, y, width - x, y) for y in ys] + [Rule(PINK, end, ys[0], end, ys[-1]) for end in ends]
    return replace(sheet, rules=tuple(rules))


def _with_cells(sheet: Sheet) -> Sheet:
    has_guides = sheet.setup.ruling == "tianzige"
    cell = sheet.pitch * (1.0 if has_guides else CELL_SHARE)
    # Half a cell is kept for a stop that hangs past the last one.
    count = int(sheet.length / cell - 0.5)
    spare = sheet.length - count * cell
    left = sheet.left + min(spare / 2, spare - cell / 2)
    walls = (left + cell * np.arange(count + 1)).tolist()
    right, top, bottom, dash = walls[-1], sheet.baselines[0] - cell, sheet.baselines[-1], cell / _DASHES_PER_CELL / 2
    rules = []
    if has_guides:
        rules += [Rule(PALE_GREEN, left, y - cell / 2, right, y - cell / 2, dash) for y in sheet.baselines]
        rules += [Rule(PALE_GREEN, x + cell / 2, top, x + cell / 2, bottom, dash) for x in walls[:-1]]
    for y in sheet.baselines:
        rules += [Rule(GREEN, left, edge, right, edge) for edge in (y - cell, y)]
        rules += [Rule(GREEN, x, y - cell, x, y) for x in walls[1:-1]]
    rules += [Rule(GREEN, x, top, x, bottom) for x in (left, right)]
    return replace(sheet, left=left, length=count * cell, cell=cell, rules=tuple(rules))
