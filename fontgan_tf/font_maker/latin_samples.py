"""Template pages and files of single letters in, the samples of a Latin font out."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
from fontTools import agl
from PIL import Image

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.font_maker.latin_checking import spoilt_copies
from fontgan_tf.font_maker.samples import Samples
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.progress import Progress, silent
from fontgan_tf.scans.characters.cuts import Cut
from fontgan_tf.scans.characters.free_page import read_single
from fontgan_tf.scans.characters.guides import without_coloured_guides
from fontgan_tf.scans.cleaning.blobs import Blobs, extents
from fontgan_tf.scans.cleaning.levels import strong
from fontgan_tf.scans.cleaning.marks import nested_squares
from fontgan_tf.scans.cleaning.paper import find_paper
from fontgan_tf.scans.intake import Paths, Rejection, read_each
from fontgan_tf.scans.pictures import UnusableError
from fontgan_tf.scans.template.reading import find_template, read_template

MAX_SAMPLES = 5_000
TEMPLATE_ADVICE = Message("`fontgan template --chars latin` prints the pages to fill in")
# A name may be numbered or marked as a copy: 12_a, a2, a-2, a (1).
_NAME = re.compile(
    r"(?:(?:uni|U\+?|u\+)(?P<code>[0-9A-Fa-f]{4})|(?:[0-9]+[ ._-]+(?=\D))?(?P<name>.+?))"
    r"(?:[ ._-]+[0-9]+| ?\([0-9]+\)|(?<=\D)[0-9]+)?"
)
_SMALLEST_TEMPLATE = 400  # pixels, along its longer side
# The ink of a picture of one letter is in no more pieces than this.
_MAX_PIECES = 12
# The usual letter is this many pixels high or wide, which leaves room for the largest.
_USUAL_EXTENT = 68


def read_latin_samples(paths: Paths, progress: Progress = silent) -> Samples:
    """Reads photos and scans of the template, and pictures of single letters, for `make_latin_font`.

    Args:
        paths: files and folders. A picture of one letter is named after it, as `a.png`, `A_.png`, `a-2.png`,
            `comma.png` or `U+002C.png`, or is numbered and lies in a folder that is.
        progress: called with the stage, the files done and their total.

    >>> import tempfile
    >>> from PIL import Image, ImageDraw
    >>> picture = Image.new("L", (80, 80), "white")
    >>> ImageDraw.Draw(picture).ellipse((20, 20, 60, 60), outline="black", width=5)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     picture.save(f"{folder}/o.png")
    ...     read_latin_samples(folder).labels
    ['o']
    """
    rejected: list[Rejection] = []
    cuts: list[Cut] = []
    for found in read_each(paths, partial(_read, rejected, cache(_folder_label)), rejected, progress):
        cuts += found
        if len(cuts) > MAX_SAMPLES:
            raise FontganError(
                "{source}: more than the limit of {limit:,} samples for a Latin font",
                source=found[0].source,
                limit=MAX_SAMPLES,
            )
    # The template's pages share a scale, and so do the files, but the two have none in common.
    usual = {
        kind: np.median([extents(cut.box) for cut in cuts if cut.on_template == kind])
        for kind in {cut.on_template for cut in cuts}
    }
    images = np.zeros((len(cuts), SIZE, SIZE), np.uint8)
    for image, cut in zip(images, cuts, strict=True):
        image[:] = cut.draw(_USUAL_EXTENT / usual[cut.on_template], cut.centre)
    spoilt = spoilt_copies([cut.label or "" for cut in cuts], list(images))
    rejected += [(cuts[index].source, fault) for index, fault in sorted(spoilt.items())]
    return Samples(images, [cut.label for cut in cuts], [cut.source for cut in cuts], rejected).without(spoilt)


def _read(
    rejected: list[Rejection], folder_label: Callable[[Path], str | None], path: Path, name: str, picture: Image.Image
) -> list[Cut]:
    if max(picture.size) >= _SMALLEST_TEMPLATE:
        darkness = find_paper(picture.convert("L")).darkness
        blobs = Blobs(strong(darkness))
        if page := find_template(blobs, nested_squares(blobs)):
            return read_template(darkness, page, name, rejected)
    label = folder_label(path.absolute().parent) or _named(path.stem)
    if label is None:
        raise UnusableError(
            "neither a template page nor named after a letter, as a.png is; {advice}", advice=TEMPLATE_ADVICE
        )
    paper = find_paper(picture)
    ink = read_single(paper, without_coloured_guides(paper))
    if Blobs(strong(ink)).count > _MAX_PIECES:
        raise UnusableError(
            "is named after {label}, but shows more than one letter; {advice}", label=label, advice=TEMPLATE_ADVICE
        )
    cut = Cut.of(ink, name, path.parent)
    cut.label = label
    return [cut]


def _folder_label(folder: Path) -> str | None:
    """The character that all of a folder's pictures show, whatever their numbers. A `v2` of many letters has none."""
    label = _named(folder.name)
    names = (_named(path.stem) for path in folder.iterdir())
    return label if label and all(name is None or name == label or name.isdigit() for name in names) else None


def _named(name: str) -> str | None:
    """Font editors write `A_` for a capital, since many disks do not tell A from a, and `comma` for a comma."""
    found = _NAME.fullmatch(unicodedata.normalize("NFC", name).strip())
    if not found:
        return None
    text = chr(int(found["code"], 16)) if found["code"] else found["name"].rstrip("_") or "_"
    text = text if len(text) == 1 else agl.toUnicode(text)
    return text if len(text) == 1 and text.isprintable() and not text.isspace() else None
