"""Printing the English passage that a writer copies out, to show every letter of their hand."""

from fontgan_tf.files import PathLike
from fontgan_tf.scans.lines.passage import PASSAGE
from fontgan_tf.scans.template.printing import POINTS_PER_MM, new_pdf

_ADVICE = (
    "Copy this onto a sheet of your own, in your everyday writing. Slips do no harm.\n"
    "Photograph your sheet alone and give it to: fontgan write photo.jpg"
)
_MARGIN, _LEADING = 25, 1.6  # in millimetres, and in font sizes


def write_passage(path: PathLike, paper: str = "a4") -> None:
    """Writes the passage as a PDF of one page, for "a4" or "letter" paper."""
    from reportlab.lib.utils import simpleSplit

    with new_pdf(path, paper) as (canvas, (width, height)):
        text = canvas.beginText(_MARGIN * POINTS_PER_MM, (height - _MARGIN) * POINTS_PER_MM)
        for words, font, size in (_ADVICE, "Helvetica", 11), (PASSAGE, "Times-Roman", 16):
            text.setFont(font, size, size * _LEADING)
            text.textLines([*simpleSplit(words, font, size, (width - 2 * _MARGIN) * POINTS_PER_MM), "", ""])
        canvas.drawText(text)
