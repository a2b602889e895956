"""Cuts AR PL UKai down to the characters that the bundled Kai lacks, and says so in the font, as its licence asks.

    python tools/subset_wider_kai.py ukai.ttc

fontgan_tf/assets/licenses/WIDER-KAI.txt names the package that the font comes from.
"""

import datetime
import sys

from fontTools import subset
from fontTools.ttLib import TTFont

from fontgan_tf.fonts import tables
from fontgan_tf.fonts.face import HANZI, KAI_FILE, WIDER_KAI_FILE, Face

MAINLAND_FACE = 0
HOLDERS = "(c) Copyright 1994-1999, Arphic Technology Co., Ltd. (c) Copyright 2003-2007 Arne Goetje."
DESCRIPTION = 10  # in the name table
# CJK symbols, kana and bopomofo; and the compatibility ideographs.
RANGES = range(0x3000, 0x3130), range(0xF900, 0xFB00)


def is_wanted(character: str) -> bool:
    in_big5 = character.encode("cp950", "ignore") or character.encode("big5", "ignore")
    return bool(HANZI.match(character) or in_big5) or any(ord(character) in codes for codes in RANGES)


def main() -> None:
    lacking = Face(sys.argv[1], MAINLAND_FACE).drawn_characters - Face(KAI_FILE).drawn_characters
    font = TTFont(sys.argv[1], fontNumber=MAINLAND_FACE, recalcTimestamp=False, recalcBBoxes=False)
    options = subset.Options(hinting=False, layout_features=[], name_IDs=["*"], notdef_outline=True)
    options.drop_tables += ["vhea", "vmtx", "VORG", "FFTM", "GSUB", "GPOS", "GDEF"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(filter(is_wanted, lacking)))
    subsetter.subset(font)
    tables.set_names(font, "AR PL UKai CN Supplement")
    changes = (
        f"Changed on {datetime.date.today()} for fontgan-tf: this is AR PL UKai CN, renamed, with only the hanzi and "
        "East Asian symbols that AR PL KaitiM GB lacks, and without its hinting, layout tables and vertical metrics. "
        "No outline was changed."
    )
    # Fonts that are made from this one quote the first line of its copyright.
    holders = f"{HOLDERS}\n\n{font['name'].getDebugName(tables.COPYRIGHT)}"
    for name_id, text in (DESCRIPTION, changes), (tables.COPYRIGHT, holders):
        font["name"].setName(text, name_id, tables.WINDOWS, tables.UNICODE_BMP, tables.ENGLISH)
    font.save(WIDER_KAI_FILE)


if __name__ == "__main__":
    main()
