"""What a font says of its origin, in each of its languages: the notices, the version and the unique identifier."""

import re
from contextlib import suppress
from pathlib import Path

from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._n_a_m_e import NameRecord, makeName

from fontgan_tf.errors import FontganError
from fontgan_tf.fonts.tables import ENGLISH, FAMILY, POSTSCRIPT_NAME, UNICODE_BMP, UNIQUE_ID, VERSION, WINDOWS

# The name table's offsets are 16-bit, and its text is UTF-16.
_MAX_TEXT_BYTES, _MAX_NOTICE_LENGTH, _MAX_OPENING_LENGTH = 0xFFFF, 14_000, 600
_VERSION_NUMBER = re.compile(r"(?<!\d)\d{1,4}\.\d+")
_MAX_VERSION = 32_767_000  # in thousandths, as are all versions here

Language = tuple[int, int, int]
"""A name record's platform, encoding and language."""
_WINDOWS_ENGLISH = WINDOWS, UNICODE_BMP, ENGLISH


def add_notice(font: TTFont, name_id: int, notice: str) -> None:
    """Adds to the copyright or licence, after what is there: in English, and in each language that has its own.

    If the table cannot hold so much, other languages get just its first paragraph, and failing that English too.
    """
    if not notice:
        return
    earlier, notice = _texts(font, name_id), notice[:_MAX_NOTICE_LENGTH]
    opening = notice.partition("\n\n")[0][:_MAX_OPENING_LENGTH]
    continued, cut = (opening + mark * (opening != notice) for mark in (" [Continued in English.]", " [Cut short.]"))
    for in_english, elsewhere in (notice, notice), (notice, continued), (cut, cut):
        for language, text in earlier.items():
            added = in_english if language == _WINDOWS_ENGLISH else elsewhere
            is_there = notice in text or added in text
            _set_text(font, name_id, language, text if is_there else f"{text}\n\n{added}".strip())
        # Equal texts count each time, since the OpenType Sanitizer, and so a browser, stores them apart.
        if sum(len(record.toBytes()) for record in font["name"].names) <= _MAX_TEXT_BYTES:
            return
    raise FontganError("{name}: its name table has no room for another notice", name=font["name"].getBestFullName())


def next_version(font: TTFont) -> int:
    """The version after this font's, in thousandths. Its head and name tables may disagree, so it is above both."""
    written = _VERSION_NUMBER.search(font["name"].getDebugName(VERSION) or "")
    latest = max(font["head"].fontRevision, float(written[0]) if written else 0)
    return min(round(latest * 1000) + 1, _MAX_VERSION)


def version_replacing(path: Path, font: TTFont, digest: str) -> int:
    """The least version, in thousandths, at which `font` is no older than an earlier make of it at `path`.

    That is the earlier one's version if its `digest` is the same, so that repeating a command repeats the bytes.
    """
    with suppress(Exception), TTFont(path, lazy=True) as earlier:  # It may be absent, damaged or no font at all.
        if earlier["name"].getDebugName(FAMILY) == font["name"].getDebugName(FAMILY):
            return next_version(earlier) - (earlier["name"].getDebugName(UNIQUE_ID) or "").endswith(digest)
    return 0


def set_identity(font: TTFont, version: int, digest: str) -> None:
    """Writes what installers and caches tell fonts apart by: a version in thousandths, and a digest of the contents."""
    number, postscript = f"{version / 1000:.3f}", font["name"].getDebugName(POSTSCRIPT_NAME) or ""
    font["head"].fontRevision = version / 1000
    for name_id, text in (VERSION, f"Version {number}"), (UNIQUE_ID, f"{number};{postscript};{digest}"):
        languages = _texts(font, name_id) | _texts(font, FAMILY)
        font["name"].removeNames(nameID=name_id)
        for language in languages:
            _set_text(font, name_id, language, text)
    if "CFF " in font:
        top = font["CFF "].cff.topDictIndex[0]
        top.version = number
        top.UniqueID = top.XUID = top.UIDBase = None  # Printers cache glyphs under these.
        if hasattr(top, "ROS"):
            top.CIDFontVersion = version / 1000


def _texts(font: TTFont, name_id: int) -> dict[Language, str]:
    """The name's text in each language that has one, and in English, which stands in for the others."""
    table = font["name"]
    texts = {_WINDOWS_ENGLISH: table.getDebugName(name_id) or ""}
    for record in table.names:
        if record.nameID == name_id:
            with suppress(UnicodeError):  # It is left as it is.
                texts[_language(record)] = record.toUnicode()
    return texts


def _language(record: NameRecord) -> Language:
    """Where a record's text is written back. Windows' old East Asian encodings give way to Unicode."""
    is_legacy = record.platformID == WINDOWS and not record.isUnicode()
    return record.platformID, UNICODE_BMP if is_legacy else record.platEncID, record.langID


def _set_text(font: TTFont, name_id: int, language: Language, text: str) -> None:
    """Sets a record, with a question mark for each character that a Macintosh encoding lacks."""
    encoding, lacking = makeName(text, name_id, *language).getEncoding(), {}
    for character in set(text):
        try:  # fontTools' Macintosh codecs cannot replace by themselves.
            character.encode(encoding)
        except UnicodeError:
            lacking[ord(character)] = "?"
    font["name"].setName(text.translate(lacking), name_id, *language)
