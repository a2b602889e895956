"""An ordinary page's characters as cuts, with what its lines read."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from fontgan_tf.errors import Message
from fontgan_tf.scans.characters.cuts import Cut
from fontgan_tf.scans.characters.grouping import reading_orders
from fontgan_tf.scans.characters.reading import Reading
from fontgan_tf.scans.characters.resemblance import is_measured, kai_measures
from fontgan_tf.scans.intake import Rejection
from fontgan_tf.scans.notes.habits import PageHabits, measure_habits
from fontgan_tf.scans.notes.lines import UNIT
from fontgan_tf.scans.notes.survey import Survey
from fontgan_tf.scans.notes.symbols import glyph_middle, sure_symbol
from fontgan_tf.scans.notes.writers import sort_out
from fontgan_tf.scans.notes.written import Written, read_lines

# In the sizes of the line's characters.
_SMALLEST, _LARGEST = 0.3, 1.6
_MOST_SEVERED, _MOST_BULK = 3.5, 1.42
# A line's own size counts for as much as the page's once it has this many hanzi.
_LINE_WEIGHT = 4
_SIMPLE = 220  # the length of 人 or 十 in Kai's strokes, and a little more
_LONG_LINE = 8
_SHOWN = 30


def read_notes(page: Survey, name: str, rejected: list[Rejection]) -> Reading | None:
    """The writer's characters on a page, or None if none is read. What is left out is added to `rejected`."""
    lines = _chinese(read_lines(page)) if page.lines else []
    faults = sort_out(lines) if lines else {}
    own = [each for line in lines for each in line if each.is_hanzi and each not in faults]
    if not own:
        return None
    usual = float(np.median([each.size for each in own]))
    cuts: dict[Written, Cut] = {}
    for line in lines:
        cuts |= _cuts_of([each for each in line if each not in faults], usual, name, faults)
    if not cuts:
        return None
    left_out: dict[str, list[str]] = defaultdict(list)
    for each, fault in faults.items():
        left_out[fault] += each.character * each.is_hanzi
    rejected += [(listed(name, characters), fault) for fault, characters in left_out.items() if characters]
    places = np.array([each.line.points(each.box[::2].mean()) for each in cuts])
    reading = Reading.of_page(name, list(cuts.values()), places, usual)
    reading.habits, reading.miscut = _habits(own, usual), sum(each in faults for each in own)
    return reading


def listed(name: str, characters: list[str]) -> Message:
    """A page's name with the first few of some characters on it."""
    return Message("{name}, {some}", name=name, some="".join(characters[:_SHOWN]) + "…" * (len(characters) > _SHOWN))


def _chinese(lines: list[list[Written]]) -> list[list[Written]]:
    """The lines that have a hanzi. Among long lines, a lone simple one is more likely a brace, an arrow or a tick."""
    lines = [line for line in lines if any(each.is_hanzi for each in line)]
    if not lines or np.median([len(line) for line in lines]) < _LONG_LINE:
        return lines
    return [line for line in lines if len(line) > 1 or not _is_simple(line[0].character)]


def _is_simple(character: str) -> bool:
    return is_measured(character) and kai_measures(character)[0] < _SIMPLE


def _cuts_of(line: list[Written], usual: float, name: str, faults: dict[Written, str]) -> dict[Written, Cut]:
    """A line's cuts, brought most of the way to the page's usual size: a heading is larger, and so is what is near."""
    hanzi = [each for each in line if each.is_hanzi]
    if not hanzi:
        return {}
    size = float(np.average([np.median([each.size for each in hanzi]), usual], weights=[len(hanzi), _LINE_WEIGHT]))
    zoom, cuts = UNIT / line[0].line.size, {}
    bulks = {
        each: each.piece.bulk(each.character, each.line.is_column) for each in hanzi if is_measured(each.character)
    }
    bulk = float(np.median(list(bulks.values()) or 1))
    for each in line:
        cut = Cut.of(each.ink, name, name, (each.piece.left, 0))
        if not each.is_hanzi:
            beside = sorted(hanzi, key=lambda other: abs(other.place - each.place))[:4]
            level = float(np.mean([other.box[1::2] for other in beside]))
            if len(hanzi) < 2 or not (symbol := sure_symbol(each, level, size * zoom)):
                continue
            cut.in_line, cut.middle = {symbol: 1.0}, glyph_middle(symbol, each.box, level, size * zoom)
        elif fault := _fault(each, size, bulks.get(each, bulk) / bulk):
            faults[each] = fault
            continue
        else:
            cut.in_line, cut.is_severed = each.guesses, bool(each.piece.severed)
        cut.enlarge(usual / size / zoom)
        cut.trust = 1 / (1 + each.piece.severed + abs(np.log(each.size / size)) * each.is_hanzi)
        cuts[each] = cut
    return cuts


def _fault(each: Written, size: float, bulk: float) -> str:
    faults = {
        Message("cut by the edge, or tangled with another line"): not each.piece.is_whole,
        Message("run together with its neighbours"): each.piece.severed > _MOST_SEVERED
        or each.size > _LARGEST * size
        or bulk > _MOST_BULK,
        Message("has a speck or a neighbour's ink"): each.is_specked,
        Message("too small for a character"): each.size < _SMALLEST * size,
    }
    return next((fault for fault, found in faults.items() if found), "")


def _habits(hanzi: list[Written], size: float) -> PageHabits | None:
    middles, sizes = np.array([each.middle for each in hanzi]), np.array([each.size for each in hanzi])
    lines = reading_orders(middles, size)[0]
    pairs = [(hanzi[one], hanzi[other]) for line in lines for one, other in pairwise(line)]
    # Within a line that was read as such, a mark or a character that was left out may lie between the two.
    steps = np.array([b.middle - a.middle for a, b in pairs if a.line is not b.line or b.place == a.place + 1])
    if len(steps) and np.argmax(np.abs(steps).sum(axis=0)):
        middles = middles[:, ::-1]
    ink = np.median([each.pen[1:] for each in hanzi], axis=0)
    return measure_habits([middles[line] for line in lines], sizes, np.linalg.norm(steps.reshape(-1, 2), axis=1), ink)
