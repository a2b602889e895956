"""Saving pages as PNG, SVG or PDF, one page at a time. The files appear together or not at all."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from fontgan_tf.errors import FontganError
from fontgan_tf.files import PathLike, atomic_file, check_writable, naming_os_errors
from fontgan_tf.files.output_rule import is_spare
from fontgan_tf.files.provenance import seal
from fontgan_tf.pages.formats.packing import Background, save_png
from fontgan_tf.pages.formats.pdf import save_pdf
from fontgan_tf.pages.formats.svg import save_svg
from fontgan_tf.pages.page import Page
from fontgan_tf.pages.page_setup import PageSetup

Saver = Callable[[Iterable[Page], Path], list[Path]]


def saver_for(path: PathLike, setup: PageSetup | None = None) -> Saver:
    """The function that saves pages in the format that the suffix of `path` names, and returns the files it wrote."""
    savers: dict[str, Saver] = {".png": partial(_save_each, save_png), ".svg": partial(_save_each, save_svg)}
    suffix = Path(path).suffix.lower()
    if suffix not in (*savers, ".pdf"):
        raise FontganError("{path}: the name must end in .png, .pdf or .svg", path=path)
    if setup and setup.single_line and suffix != ".svg":
        raise FontganError(
            "{path}: single lines for a plotter are saved as SVG, so the name must end in .svg", path=path
        )
    check_writable(path)
    return savers.get(suffix, save_pdf)


def page_file(path: Path, number: int) -> Path:
    """The file of a page, counted from 1, in a format that holds one page."""
    return path if number == 1 else path.with_stem(f"{path.stem}-{number}")


def _role(number: int) -> str:
    return f"page {number}"


def _save_each(save: Callable[[Page, Path], None], pages: Iterable[Page], path: Path) -> list[Path]:
    files, partials = [], []
    with ExitStack() as unfinished:
        with Background() as background:
            for number, page in enumerate(pages, 1):
                files.append(page_file(path, number))
                named_by_user = number == 1
                role = None if named_by_user else _role(number)
                partials.append(unfinished.enter_context(atomic_file(files[-1], role)))
                background.run(naming_os_errors(files[-1], "write")(save), page, partials[-1])
        seal(partials[0], _role(1))
    _delete_pages_after(len(files), path)
    return files


def _delete_pages_after(last: int, path: Path) -> None:
    """Deletes what is left of an earlier, longer text."""
    with naming_os_errors(path, "write"):
        for file in list(path.parent.iterdir()):
            digits = file.stem.removeprefix(f"{path.stem}-")
            number = int(digits) if digits.isdecimal() else 0
            if number > last and file == page_file(path, number) and is_spare(file, _role(number)):
                file.unlink()
