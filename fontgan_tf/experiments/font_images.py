"""The tests as folders of pictures, so that a model in any framework can take them."""

import re
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from fontgan_tf.datasets import bundled
from fontgan_tf.datasets.characters import REFERENCES
from fontgan_tf.datasets.fonts.glyph_tests import GlyphTest
from fontgan_tf.errors import FontganError
from fontgan_tf.files import ASSETS, PathLike, atomic_folder, naming_os_errors
from fontgan_tf.ink.glyph_frame import SIZE
from fontgan_tf.ink.morphology import border
from fontgan_tf.progress import Progress, silent
from fontgan_tf.scans.pictures import UnusableError, open_pictures

UNSEEN = "unseen"
_GUIDE_FILE = "ABOUT-THIS-TEST.txt"
_GUIDE = """\
The font transfer test of fontgan-tf. Pictures are 128 x 128, black on white.

content/         the characters to draw, in Kai
references/      eight other characters in each of 50 styles
truth/           what a perfect model would draw. Never train on these characters.
unseen/          the same for four more faces, which are optional. Never train on these faces.
licenses/        the fonts' terms, which apply to these pictures

Save your model's glyphs in a folder of your own, as STYLE/CHARACTER.png, and score them with

    python -m fontgan_tf.experiments.font_transfer --images FOLDER
"""
_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".gif", ".pgm", ".ppm")
_CODE_POINT = re.compile(r"(?:u\+?|uni|#u|0x)?([0-9a-f]{4})", re.IGNORECASE)
_STYLES_NAMED, _FILES_NAMED = 8, 3
_COLOURED = 48  # a spread between channels that no grey picture has, even as a JPEG


@dataclass(frozen=True, eq=False)
class Submission:
    """Someone's glyphs for a test, shaped like its truth, and how many of the files had each width and height."""

    glyphs: np.ndarray
    sizes: Counter[tuple[int, int]]


def write_test(folder: PathLike) -> None:
    """Writes content/字.png, references/STYLE/字.png and truth/STYLE/字.png, and the unseen faces' under unseen/."""
    with atomic_folder(folder, _GUIDE_FILE) as partial:
        for root, test in ((partial, bundled.fifty_test()), (partial / UNSEEN, bundled.unseen_test())):
            _write_glyphs(root / "content", test.characters, test.content)
            for style, references, truth in zip(test.styles, test.references, test.truth, strict=True):
                _write_glyphs(root / "references" / style, REFERENCES, references)
                _write_glyphs(root / "truth" / style, test.characters, truth)
        (partial / "licenses").mkdir()
        for notice in (bundled.FIFTY_NOTICES_FILE, bundled.UNSEEN_NOTICES_FILE, ASSETS / "licenses" / "ARPHICPL.TXT"):
            shutil.copyfile(notice, partial / "licenses" / notice.name)
        (partial / _GUIDE_FILE).write_text(_GUIDE, "utf-8")


def has_styles(folder: Path, test: GlyphTest) -> bool:
    """Whether `folder` has a subfolder for any of the test's styles."""
    return any(_style_folder(folder, style).is_dir() for style in test.styles)


def read_submission(folder: Path, test: GlyphTest, progress: Progress = silent) -> Submission:
    """The pictures STYLE/字.png in `folder`. All must be there, since scores of a part compare with no others."""
    if not folder.is_dir():
        raise FontganError(f"{folder}: not a folder; --images takes a folder of STYLE/字.png files")
    if not has_styles(folder, test):
        raise FontganError(
            f"{folder}: has no folder named after a style of the test, such as {test.styles[0]}/{test.characters[0]}"
            ".png\n--write-test DIR writes the test, and DIR/truth is laid out as --images expects"
        )
    files = {style: _files_by_character(_style_folder(folder, style), test.characters) for style in test.styles}
    missing = {style: [each for each in test.characters if each not in own] for style, own in files.items()}
    if count := sum(map(len, missing.values())):
        names = [_name_missing(style, own, len(test.characters)) for style, own in missing.items() if own]
        more = f"; and some in {len(names) - _STYLES_NAMED} more styles" if len(names) > _STYLES_NAMED else ""
        raise FontganError(
            f"{folder}: lacks {count:,} of the test's {test.present.size:,} glyphs: "
            f"{'; '.join(names[:_STYLES_NAMED])}{more}"
        )
    submission = Submission(np.empty_like(test.truth), Counter())
    for index, own in enumerate(files.values()):
        for column, character in enumerate(test.characters):
            picture = _open(own[character])
            submission.glyphs[index, column] = _as_glyph(picture)
            submission.sizes[picture.size] += 1
        progress("Opening pictures", index + 1, len(files))
    return submission


def _write_glyphs(folder: Path, characters: str, glyphs: np.ndarray) -> None:
    folder.mkdir(parents=True)
    for character, glyph in zip(characters, glyphs, strict=True):
        Image.fromarray(255 - glyph).save(folder / f"{character}.png")


def _style_folder(folder: Path, style: str) -> Path:
    return folder / style if (folder / style).is_dir() else folder / UNSEEN / style


def _files_by_character(folder: Path, characters: str) -> dict[str, Path]:
    """A file is named by its character, or by that one's code point, as U+4EBA.png or uni4EBA.png."""
    files: dict[str, Path] = {}
    with naming_os_errors(folder, "read"):
        for path in sorted(folder.iterdir()) if folder.is_dir() else ():
            code = _CODE_POINT.fullmatch(path.stem)
            name = chr(int(code[1], 16)) if code else path.stem
            if name in set(characters) and path.suffix.lower() in _SUFFIXES and files.setdefault(name, path) != path:
                raise FontganError(f"{folder}: {files[name].name} and {path.name} are both {name}; keep one")
    return files


def _name_missing(style: str, characters: Sequence[str], total: int) -> str:
    if len(characters) == total:
        return f"all of {style}/"
    if len(characters) <= _FILES_NAMED:
        return ", ".join(f"{style}/{character}.png" for character in characters)
    return f"{''.join(characters)} in {style}/"


def _open(path: Path) -> Image.Image:
    try:
        return next(open_pictures(path))[1]
    except UnusableError as error:
        raise FontganError(f"{path}: {error}") from error


def _as_glyph(picture: Image.Image) -> np.ndarray:
    """The whole picture as the glyph's box. It is not cropped, centred or sharpened: those are the model's work."""
    grey = picture.convert("L")
    is_coloured = picture.mode == "RGB" and np.ptp(np.asarray(picture), axis=-1).max() > _COLOURED
    if is_coloured or grey.getextrema()[1] == 1:  # a colour map, or a mask of 0 and 1
        grey = ImageOps.autocontrast(grey)
    if np.median(border(np.asarray(grey))) > 127:
        grey = ImageOps.invert(grey)
    # The mean of each block of pixels is what drawing at the smaller size would give.
    whole_blocks = grey.width % SIZE == grey.height % SIZE == 0
    return np.asarray(grey.resize((SIZE, SIZE), Image.Resampling.BOX if whole_blocks else Image.Resampling.BICUBIC))
