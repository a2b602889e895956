"""Draws a PDF's pages in a process of its own: `python pdf_worker.py FILE PIXELS MAX_IMAGE_PIXELS`.

A small PDF can ask for any amount of memory and time, which PDFium does not limit, and PDFium is not thread-safe.
Standard output gets, for each page, a line with the page count, width, height and stride, and then the RGB rows.
"""

import faulthandler
import math
import sys
from contextlib import suppress

MAX_MEMORY = 768 * 2**20
MAX_PAGE_SECONDS = 30
DAMAGED, TOO_MANY_PIXELS = 2, 3
"""Exit statuses. Any other but 0 means that memory or time ran out."""

_LONGEST_SIDE = 10_000


def main(path: str, pixels: int, max_image_pixels: int) -> int:
    import pypdfium2

    with suppress(ImportError, ValueError, OSError):  # Windows has no such limit, and macOS may refuse it.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    faulthandler.dump_traceback_later(MAX_PAGE_SECONDS, exit=True)
    try:
        document = pypdfium2.PdfDocument(path)
        document.init_forms()  # Without this, what was written into form fields is not drawn.
        for page in document:
            images = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
            if any(math.prod(image.get_px_size()) > max_image_pixels for image in images):
                return TOO_MANY_PIXELS
            width, height = page.get_size()
            scale = min(math.sqrt(pixels / (width * height)), _LONGEST_SIDE / max(width, height))
            bitmap = page.render(scale=scale, rev_byteorder=True, force_bitmap_format=pypdfium2.raw.FPDFBitmap_BGR)
            faulthandler.cancel_dump_traceback_later()  # The reader may take its time.
            sys.stdout.buffer.write(f"{len(document)} {bitmap.width} {bitmap.height} {bitmap.stride}\n".encode())
            sys.stdout.buffer.write(bitmap.buffer)
            sys.stdout.buffer.flush()
            faulthandler.dump_traceback_later(MAX_PAGE_SECONDS, exit=True)
            page.close()
    except pypdfium2.PdfiumError:
        return DAMAGED
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], *map(int, sys.argv[2:])))
