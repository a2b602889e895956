"""The tables that both a new font and a completed one need written. Each function changes a TTFont in place."""

import hashlib
import re
import struct
import unicodedata
from collections.abc import Collection, Mapping

import numpy as np
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

from fontgan_tf.errors import FontganError
from fontgan_tf.fonts.face import HANZI

MAX_NAME_LENGTH = 31
"""Windows cuts longer family names short, and then cannot find the font."""
COPYRIGHT, FAMILY, STYLE, UNIQUE_ID, FULL_NAME, VERSION, POSTSCRIPT_NAME, LICENCE = 0, 1, 2, 3, 4, 5, 6, 13
_OTHER_FAMILY_NAMES = (16, 17, 18, 20, 21, 22, 25)
WINDOWS, UNICODE_BMP, _UNICODE_FULL, ENGLISH = 3, 1, 10, 0x409
_CHINESE_LANGUAGES = (0x804, 0x1004, 0x404, 0xC04, 0x1404)  # the mainland, Singapore, Taiwan, Hong Kong and Macao
_MAX_POSTSCRIPT_LENGTH = 63
_LATIN_PAGE, _JAPANESE_PAGE, _SIMPLIFIED_PAGE, _TRADITIONAL_PAGE = 0, 17, 18, 20
_EUROPEAN_PAGES = {1: "Ľłőř", 4: "İığş", 7: "Ųāėļ"}  # Central European, Turkish and Baltic, by letters that they need
_FIRST_HANZI, _LAST_BMP = 0x3400, 0xFFFF


def glyph_name(character: str) -> str:
    code = ord(character)
    return f"uni{code:04X}" if code <= _LAST_BMP else f"u{code:X}"


def checked_name(name: str) -> str:
    """A family name with its spacing tidied and no control characters."""
    tidy = "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFC", name).split())))
    if not 0 < len(tidy) <= MAX_NAME_LENGTH:
        raise FontganError(
            "a font's name must have 1 to {limit} characters; got {name!r}", limit=MAX_NAME_LENGTH, name=name[:80]
        )
    return tidy


def _ascii_name(name: str) -> str:
    """The name in ASCII letters, digits, hyphens and spaces. A digest of what is lost keeps names distinct."""
    plain = " ".join(
        re.findall("[A-Za-z0-9-]+", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode())
    )
    if plain == name:
        return name
    return f"{plain[:20].strip() or 'Fontgan'} {_digest(name)}"


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:6].upper()


def english_name(name: str) -> str:
    """What a family is called on a system whose language is not Chinese."""
    return _ascii_name(name) if HANZI.search(name) else name


def postscript_name(name: str, style: str = "Regular") -> str:
    """Letters and digits round one hyphen. A digest stands for what is left out, so "My Font" is not "MyFont"."""
    family, face = (re.sub("[^A-Za-z0-9]", "", _ascii_name(part)) for part in (name, style))
    if family != name and not family.endswith(_digest(name)):
        family += _digest(name)
    return f"{family}-{face}"[:_MAX_POSTSCRIPT_LENGTH]


def set_names(font: TTFont, name: str, style: str = "Regular") -> None:
    """The family's names, for Windows only, and in the CFF table. A Chinese name goes beside an ASCII one."""
    table = font["name"]
    for name_id in (FAMILY, STYLE, FULL_NAME, POSTSCRIPT_NAME, *_OTHER_FAMILY_NAMES):
        table.removeNames(nameID=name_id)
    families = {ENGLISH: english_name(name)} | dict.fromkeys(_CHINESE_LANGUAGES if HANZI.search(name) else (), name)
    postscript = postscript_name(name, style)
    for language, family in families.items():
        records = {FAMILY: family, STYLE: style, FULL_NAME: _full_name(family, style), POSTSCRIPT_NAME: postscript}
        for name_id, text in records.items():
            table.setName(text, name_id, WINDOWS, UNICODE_BMP, language)
    if "CFF " in font:
        cff = font["CFF "].cff
        top = cff.topDictIndex[0]
        cff.fontNames, top.FontName, top.FamilyName = [postscript], None, _ascii_name(name)
        top.FullName = _full_name(top.FamilyName, _ascii_name(style))
        for number, font_dict in enumerate(getattr(top, "FDArray", ())):
            font_dict.FontName = f"{postscript}-{number}"


def _full_name(family: str, style: str) -> str:
    return family if style == "Regular" else f"{family} {style}"


def set_character_map(font: TTFont, names: Mapping[str, str]) -> None:
    """Replaces the Unicode subtables: format 4, and format 12 for what that cannot hold."""
    everything = {ord(character): name for character, name in names.items()}
    basic = {code: name for code, name in everything.items() if code <= _LAST_BMP}
    try:
        _subtable(4, 0, 3, basic).compile(font)
    except (struct.error, OverflowError):  # Too many scattered characters for its 16-bit length.
        basic = {code: name for code, name in basic.items() if code < _FIRST_HANZI}
    subtables = [_subtable(4, 0, 3, basic), _subtable(4, WINDOWS, UNICODE_BMP, basic)]
    if len(basic) < len(everything):
        subtables += [_subtable(12, 0, 4, everything), _subtable(12, WINDOWS, _UNICODE_FULL, everything)]
    earlier = font["cmap"].tables if "cmap" in font else []
    font["cmap"] = newTable("cmap")
    font["cmap"].tableVersion = 0
    font["cmap"].tables = subtables + [table for table in earlier if table.format == 14 or not table.isUnicode()]


def _subtable(kind: int, platform: int, encoding: int, names: dict[int, str]) -> CmapSubtable:
    subtable = CmapSubtable.newSubtable(kind)
    subtable.platformID, subtable.platEncID, subtable.language, subtable.cmap = platform, encoding, 0, names
    return subtable


def add_coverage(font: TTFont, characters: Collection[str]) -> None:
    """The code pages and Unicode ranges. Word ignores a font that does not claim the text's code page."""
    hanzi = "".join(filter(HANZI.match, characters))
    simplified = set(hanzi.encode("gb2312", "ignore").decode("gb2312"))
    traditional = set(hanzi.encode("big5", "ignore").decode("big5")) - simplified
    is_traditional = len(traditional) > len(hanzi) / 10
    pages = {
        _LATIN_PAGE: True,
        _JAPANESE_PAGE: "あ" in characters,
        _SIMPLIFIED_PAGE: bool(simplified) or (bool(hanzi) and not is_traditional),
        **{bit: all(each in characters for each in letters) for bit, letters in _EUROPEAN_PAGES.items()},
        _TRADITIONAL_PAGE: is_traditional,
    }
    table = font["OS/2"]
    table.version = max(table.version, 1)
    table.ulCodePageRange1 = getattr(table, "ulCodePageRange1", 0) | sum(on << bit for bit, on in pages.items())
    table.ulCodePageRange2 = getattr(table, "ulCodePageRange2", 0)
    table.recalcUnicodeRanges(font)


def cover_ink(font: TTFont, boxes: np.ndarray, advances: np.ndarray) -> None:
    """Widens the font's recorded extremes to take in glyphs with these boxes (xMin, yMin, xMax, yMax) and advances."""
    head, hhea = font["head"], font["hhea"]
    left, bottom, right, top = boxes.T
    head.xMin, head.yMin = int(left.min(initial=head.xMin)), int(bottom.min(initial=head.yMin))
    head.xMax, head.yMax = int(right.max(initial=head.xMax)), int(top.max(initial=head.yMax))
    hhea.advanceWidthMax = int(advances.max(initial=hhea.advanceWidthMax))
    hhea.minLeftSideBearing = int(left.min(initial=hhea.minLeftSideBearing))
    hhea.minRightSideBearing = int((advances - right).min(initial=hhea.minRightSideBearing))
    hhea.xMaxExtent = int(right.max(initial=hhea.xMaxExtent))
    if "CFF " in font:
        font["CFF "].cff.topDictIndex[0].FontBBox = [head.xMin, head.yMin, head.xMax, head.yMax]
    if "OS/2" in font:  # Windows clips ink beyond these.
        table = font["OS/2"]
        table.usWinAscent = int(top.max(initial=table.usWinAscent))
        table.usWinDescent = int((-bottom).max(initial=table.usWinDescent))
