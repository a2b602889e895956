"""Cuts the bundled Latin faces down to the characters that generated fonts borrow, and drops their hinting.

    python tools/subset_latin.py FONT...

fontgan_tf/assets/licenses/LATIN-FACES.txt names the fonts and the packages that they come from.
"""

import sys

from fontTools import subset
from fontTools.ttLib import TTFont

from fontgan_tf.fonts.latin.faces import LATIN_FOLDER

CHARACTERS = [*range(0x20, 0x7F), *range(0xA1, 0x100), *map(ord, "āēěīōūǎǐǒǔǖǘǚǜ–—‘’“”•…‰€™")]


def main() -> None:
    for path in sys.argv[1:]:
        font = TTFont(path, recalcTimestamp=False)
        subsetter = subset.Subsetter(subset.Options(hinting=False, layout_features=[], name_IDs=["*"]))
        subsetter.populate(unicodes=CHARACTERS)
        subsetter.subset(font)
        font.save(LATIN_FOLDER / f"{font['name'].getDebugName(6)}.ttf")


if __name__ == "__main__":
    main()
