"""Scores `fontgan font` from end to end on the three faces that the model never saw.

For each face: PNG samples -> a TTF of the test characters -> drawn again by FreeType -> compared with the real face.
Needs `fontgan data fetch corpus` and the eval extra.

    python tools/score_fonts.py [--samples 200] [--no-tune] [--out DIR] [FACE...]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from fontgan_tf import FontStyle, make_font, read_samples
from fontgan_tf.datasets.characters import NEVER_TRAINED, REFERENCES, TEST, common3000
from fontgan_tf.files import data_home
from fontgan_tf.fonts.face import Face
from fontgan_tf.fonts.font_file import FontFile
from fontgan_tf.ink.glyph_frame import SIZE, Frame
from fontgan_tf.ink.sheets import tile
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.metrics.ocr import glyphs_read_right
from fontgan_tf.metrics.similarity import ssim

FACES = ("xiaowei", "longcang", "shijin")
SAMPLE_SIZE = 256
SHEET_COLUMNS = 15


def write_samples(face: Face, count: int, folder: Path) -> None:
    """The references, then the commonest characters that are never tested, as black on white."""
    candidates = dict.fromkeys(REFERENCES + "".join(each for each in common3000() if each not in NEVER_TRAINED))
    folder.mkdir(parents=True, exist_ok=True)
    for character, ink in zip(*face.render(face.drawn(candidates)[:count], SAMPLE_SIZE), strict=True):
        Image.fromarray(255 - ink).save(folder / f"{character}.png")


def in_drawing_frame(path: Path, characters: str, frame: Frame) -> np.ndarray:
    """The font's glyphs by FreeType, on the very pixels that they were traced from."""
    file, images = FontFile(path), np.zeros((len(characters), SIZE, SIZE), np.uint8)
    for character, canvas in zip(characters, images, strict=True):
        file.draw(file.glyph_ids[character], frame, canvas)
    return images


def score(name: str, count: int, tune: bool | None, out: Path) -> dict[str, float]:
    face, stem = Face(data_home() / "fonts" / name), out / f"{name}-{count}"
    write_samples(face, count, stem)
    style = FontStyle.from_samples(read_samples(stem), tune=tune)
    font = make_font(style, TEST)
    font.save(path := stem.with_suffix(".ttf"))

    characters, truth = face.render(TEST)
    drawn = Face(path).render(characters)[1]
    rows = [each[start : start + SHEET_COLUMNS] for start in range(0, 75, SHEET_COLUMNS) for each in (truth, drawn)]
    tile(np.array(rows)).save(stem.with_suffix(".png"))
    traced, bitmaps = style.draw("".join(each for each in characters if each not in font.redrawn))
    before, after = bitmaps > 127, in_drawing_frame(path, traced, style.em.frame) > 127
    return {
        "SSIM": ssim(drawn, truth).mean(),
        "OCR": glyphs_read_right(drawn, characters).mean(),
        "OCR of real": glyphs_read_right(truth, characters).mean(),
        "width ratio": stroke_width(drawn) / stroke_width(truth),
        "tracing IoU": ((before & after).sum(axis=(1, 2)) / (before | after).sum(axis=(1, 2))).mean(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("faces", nargs="*", default=FACES, metavar="FACE", help="fetched faces")
    parser.add_argument("--samples", type=int, default=len(REFERENCES), help="how many labelled samples")
    parser.add_argument("--tune", action=argparse.BooleanOptionalAction, help="default: from 50 samples")
    parser.add_argument("--out", type=Path, help="keep the samples, the fonts and a sheet of real above made here")
    options = parser.parse_args()
    scores = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.faces:
            scores.append(score(name, options.samples, options.tune, options.out or Path(scratch)))
            print(f"{name:10}", *(f"{key} {value:.4f}" for key, value in scores[-1].items()), sep="  ", flush=True)
    print(f"{'mean':10}", *(f"{key} {np.mean([each[key] for each in scores]):.4f}" for key in scores[0]), sep="  ")


if __name__ == "__main__":
    main()
