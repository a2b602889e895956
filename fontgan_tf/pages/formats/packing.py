"""What the formats share: compressing a page's picture, and doing so while the next page is drawn."""

import io
import zlib
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

from fontgan_tf.pages.page import Page

TEXT_SIZE = 0.7
"""Of the line height: the size of the invisible text that lies over the ink."""

_JPEG_QUALITY = 85


class Background:
    """Runs one job at a time beside the caller, who waits rather than get further ahead. Leaving waits for the last."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1)
        self._job: Future[None] | None = None

    def run(self, job: Callable[..., None], *arguments: Any) -> None:
        """Starts a job once the one before has ended, and raises what that one raised."""
        if self._job:
            self._job.result()
        self._job = self._pool.submit(job, *arguments)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        self._pool.shutdown()
        if self._job and not failure:
            self._job.result()


def save_png(page: Page, path: Path) -> None:
    """A page is mostly long runs of paper, which run-length coding packs quickest and as well."""
    image = page.image() if page.is_photographic else page.in_palette()
    image.save(path, "PNG", dpi=(page.setup.dpi, page.setup.dpi), compress_level=1, compress_type=zlib.Z_RLE)


def as_jpeg(page: Page) -> bytes:
    """The picture of a photographic page."""
    page.image().save(packed := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return packed.getvalue()
