"""Reading a user's text file."""

from pathlib import Path

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.files.locations import PathLike, naming_os_errors

MAX_TEXT_BYTES = 20_000_000
ENCODING_ADVICE = Message(
    "give its encoding with --encoding, such as gbk, big5, shift_jis or cp1252, or save it as UTF-8"
)

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_DETECTED = (*_UNICODE, "gb18030", "big5", "cp932", "cp1252", "cp1250")
# A few words in their own encoding score about 0.05, and in another one mostly under 0.02.
_LEAST_CONFIDENCE = 0.03


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """A text file with plain line ends. Without an `encoding`, it is UTF-8 unless chardet recognises another."""
    with naming_os_errors(path, "read"), Path(path).open("rb") as file:
        return decode_text(file.read(MAX_TEXT_BYTES + 1), path, encoding)


def decode_text(data: bytes, path: PathLike, encoding: str | None = None, advice: str = ENCODING_ADVICE) -> str:
    """As `read_text`, for bytes that are already read. A refusal names `path` and ends with `advice`."""
    import chardet

    if len(data) > MAX_TEXT_BYTES:
        raise FontganError("{path}: a text file may hold at most {limit} MB", path=path, limit=MAX_TEXT_BYTES // 10**6)
    if not encoding:
        found = chardet.detect(data, max_bytes=MAX_TEXT_BYTES, include_encodings=_DETECTED)
        encoding = found["encoding"] if found["confidence"] >= _LEAST_CONFIDENCE else None
    try:
        text = data.decode(encoding or "utf-8")
    except LookupError:
        raise FontganError(
            "{path}: there is no text encoding called {encoding!r}; {advice}",
            path=path,
            encoding=encoding,
            advice=advice,
        ) from None
    except UnicodeError:
        raise FontganError(
            "{path}: damaged, or not {encoding} text; {advice}", path=path, encoding=encoding or "utf-8", advice=advice
        ) from None
    if "\0" in text:
        raise FontganError("{path}: not a plain text file; if it is one, {advice}", path=path, advice=advice)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
