"""Draws docs/pictures/pen-writers.png, and prints how legible the writers are.

Needs `fontgan data fetch corpus` and the eval extra.
"""

from pathlib import Path

import numpy as np

from fontgan_tf.datasets.characters import FIFTY_TEST
from fontgan_tf.datasets.font_sets import PEN_WRITERS
from fontgan_tf.datasets.pens.writers import PenWriter
from fontgan_tf.ink.sheets import tile
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.metrics.ocr import glyphs_read_right

PICTURE = Path(__file__).parents[1] / "docs" / "pictures" / "pen-writers.png"
TEXT, SHOWN, SIDE = "白日依山尽黄河入海流欲穷千里目", slice(36, 48), 64
READ = FIFTY_TEST[::3]


def main() -> None:
    writers = [PenWriter(seed) for seed in range(PEN_WRITERS)]
    tile([[writer.write(character, SIDE) for character in TEXT] for writer in writers[SHOWN]], gap=0).save(PICTURE)
    glyphs = np.array([[writer.write(character) for character in READ] for writer in writers])
    widths = [stroke_width(own) for own in glyphs]
    print(f"OCR {glyphs_read_right(glyphs, READ).mean():.1%} of {len(writers)} x {len(READ)} glyphs")
    print(f"stroke width {min(widths):.1f} to {max(widths):.1f} px, median {np.median(widths):.1f}")


if __name__ == "__main__":
    main()
