"""Opening an image or PDF file as upright 8-bit pictures of a workable size."""

import math
import subprocess
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from fontgan_tf.errors import FontganError, Message
from fontgan_tf.scans import pdf_worker

MAX_PIXELS = 150_000_000
MAX_SIDE = 65_535
MAX_PAGES = 200
WORKING_PIXELS = 4_500_000
"""Larger pictures are reduced to this, which leaves a ballpoint stroke on a whole A4 page three pixels wide."""

_SMALLEST_SIDE = 4
_IMAGE_FORMATS = ("PNG", "JPEG", "AVIF", "WEBP", "TIFF", "BMP", "GIF", "PPM")
_HEIF_SIGNATURES = (b"ftyphe", b"ftypmif1", b"ftypmsf1")
_LIGHT_INK = 160
_TOO_LARGE = Message("larger than the limit of {limit} megapixels", limit=MAX_PIXELS // 10**6)
_PDF_FAULTS = {
    pdf_worker.DAMAGED: Message("the PDF is truncated, damaged or locked with a password"),
    pdf_worker.TOO_MANY_PIXELS: Message("holds an image {fault}", fault=_TOO_LARGE),
}
_PDF_TOO_COSTLY = Message(
    "a page needs more than the limit of {memory} MiB or {seconds} seconds to draw; save it as an image",
    memory=pdf_worker.MAX_MEMORY >> 20,
    seconds=pdf_worker.MAX_PAGE_SECONDS,
)


class UnusableError(FontganError):
    """A file or page gives no sample. The message is the reason, without the name."""


def open_pictures(path: Path, pixels: int = WORKING_PIXELS) -> Iterator[tuple[str, Image.Image]]:
    """Each page of a file with its name, in mode L or RGB and of at most `pixels` pixels, one at a time."""
    try:
        with path.open("rb") as file:
            signature = file.read(12)
    except OSError as error:
        raise UnusableError("cannot read it: {cause}", cause=error.strerror) from error
    is_pdf = signature.startswith(b"%PDF-")
    pages = _pdf_pages(path, pixels) if is_pdf else _image_pages(path, pixels, _formats_for(signature))
    for number, (count, picture) in enumerate(pages, 1):
        if count > MAX_PAGES:
            raise UnusableError("has more than the limit of {limit} pages", limit=MAX_PAGES)
        yield Message("{path}, page {number}", path=path, number=number) if count > 1 else str(path), picture


def _pdf_pages(path: Path, pixels: int) -> Iterator[tuple[int, Image.Image]]:
    command = [sys.executable, "-P", pdf_worker.__file__, str(path), str(pixels), str(MAX_PIXELS)]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as worker:
        assert worker.stdout
        try:
            while line := worker.stdout.readline():
                count, width, height, stride = map(int, line.split())
                if len(rows := worker.stdout.read(height * stride)) == height * stride:
                    yield count, Image.frombytes("RGB", (width, height), rows, "raw", "RGB", stride)
            if worker.wait():
                raise UnusableError(_PDF_FAULTS.get(worker.returncode, _PDF_TOO_COSTLY))
        finally:
            worker.kill()


def _formats_for(signature: bytes) -> tuple[str, ...]:
    """The formats that Pillow may try on a file. Only a HEIC file loads pi-heif, which is no longer maintained."""
    if not signature[4:].startswith(_HEIF_SIGNATURES):
        return _IMAGE_FORMATS
    try:
        import pi_heif

        pi_heif.register_heif_opener()
    except ImportError as error:
        raise UnusableError("HEIC needs the package pi-heif, which cannot be loaded; save it as a JPEG") from error
    return ("HEIF", *_IMAGE_FORMATS)


def _image_pages(path: Path, pixels: int, formats: tuple[str, ...]) -> Iterator[tuple[int, Image.Image]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(path, formats=formats)
        with image:
            # Only a TIFF's further frames are pages. Elsewhere they are previews, depth maps or animation.
            count = _count_pages(image) if image.format == "TIFF" else 1
            for index in range(count):
                image.seek(index)
                yield count, _decoded(image, pixels)
    except Image.DecompressionBombError as error:
        raise UnusableError(_TOO_LARGE) from error
    except Image.UnidentifiedImageError as error:
        raise UnusableError("not an image or a PDF, or too damaged to open") from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise UnusableError("the image is truncated or damaged") from error


def _count_pages(image: Image.Image) -> int:
    """Stops one past the limit, since Pillow's own count takes quadratic time."""
    for index in range(1, MAX_PAGES + 1):
        try:
            image.seek(index)
        except EOFError:
            return index
    return MAX_PAGES + 1


def _decoded(image: Image.Image, pixels: int) -> Image.Image:
    if image.width * image.height > MAX_PIXELS:
        raise UnusableError(_TOO_LARGE)
    if max(image.size) > MAX_SIDE:
        raise UnusableError("longer than the limit of {limit:,} pixels a side", limit=MAX_SIDE)
    if min(image.size) < _SMALLEST_SIDE:
        raise UnusableError("only {width} x {height} pixels", width=image.width, height=image.height)
    image.draft(None, _working_size(image, pixels))
    with warnings.catch_warnings(action="ignore"):
        image.load()
        picture = _opaque(image) if image.has_transparency_data and not _is_deep(image) else _eight_bit(image)
        # The orientation is among these facts, and must outlast the conversion.
        picture.info = {key: value for key, value in image.info.items() if key != "transparency"}
        reduced = picture.resize(_working_size(picture, pixels), Image.Resampling.HAMMING, reducing_gap=2)
        return ImageOps.exif_transpose(reduced)


def _working_size(image: Image.Image, pixels: int) -> tuple[int, int]:
    scale = min(1.0, math.sqrt(pixels / (image.width * image.height)))
    return max(_SMALLEST_SIDE, round(image.width * scale)), max(_SMALLEST_SIDE, round(image.height * scale))


def _is_deep(image: Image.Image) -> bool:
    return image.mode.startswith(("I", "F"))


def _eight_bit(image: Image.Image) -> Image.Image:
    if not _is_deep(image):
        mode = "L" if image.mode in ("1", "L") else "RGB"
        return image if image.mode == mode else image.convert(mode)
    # Scanners fill 10, 12 or 16 of the bits, and floats run to 1 or to 255, so the brightest value is taken as white.
    values = np.nan_to_num(np.asarray(image, np.float32), posinf=0).clip(0)
    values *= 255 / (values.max() or 1)
    return Image.fromarray(np.rint(values, out=values).astype(np.uint8))


def _opaque(image: Image.Image) -> Image.Image:
    """The image on white, or on black if all that shows of it is light."""
    layers = image.convert("RGBA")
    alpha = layers.getchannel("A")
    shown = layers.convert("L").histogram(alpha.point(lambda value: 255 * (value > 127)))
    has_dark = sum(shown[:_LIGHT_INK]) > sum(shown) // 1000
    picture = Image.new("RGB", image.size, "white" if has_dark else "black")
    picture.paste(layers, mask=alpha)
    return picture
