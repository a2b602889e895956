"""Scores `fontgan font` from end to end: pictures -> the command -> a TTF -> drawn by FreeType -> the real glyphs.

    python tools/score_fonts.py [--samples 200] [FACE...]       # faces that the model never saw; needs the corpus
    python tools/score_fonts.py --writers DIR [--samples 72]    # two or more writers, with hand match

DIR has a folder for each writer, of dark-on-light pictures named after their characters. The test is on characters that
all of them wrote. A writer's samples are their other pictures, in order of path. Other options, such as --no-tune
or --method=network, go to the command.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from fontgan_tf import FontStyle
from fontgan_tf.datasets.characters import NEVER_TRAINED, REFERENCES, TEST, common3000
from fontgan_tf.datasets.fonts.fetching import open_face
from fontgan_tf.fonts.face import HANZI, Face
from fontgan_tf.fonts.font_file import FontFile
from fontgan_tf.ink.glyph_frame import SIZE, Frame, frame_glyphs
from fontgan_tf.ink.sheets import tile
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.metrics.hand_match import describe_shapes, hand_match
from fontgan_tf.metrics.ocr import glyphs_read_right
from fontgan_tf.metrics.similarity import ssim
from fontgan_tf.scans.characters.labels import label_from_name
from fontgan_tf.scans.sample_files import sample_files

FACES = ("xiaowei", "longcang", "shijin")
SAMPLE_SIZE = 256
SHEET_COLUMNS, SHEET_GLYPHS = 15, 75
MOST_TESTED = 80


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


def scored(
    samples: list[Path], characters: str, truth: np.ndarray, font: Path, options: list[str]
) -> tuple[np.ndarray, dict[str, float]]:
    """Makes the font, and a sheet of real glyphs above made ones. Returns its glyphs and their scores."""
    saved = font.with_suffix(".style")
    command = "font", *samples, "-o", font, "--chars", characters, "--save-style", saved, *options
    result = subprocess.run(
        [sys.executable, "-m", "fontgan_tf.cli", *map(str, command)], capture_output=True, encoding="utf-8"
    )
    if result.returncode:
        sys.exit(result.stderr)
    style = FontStyle.load(saved)
    drawn = Face(font).render(characters)[1]
    starts = range(0, min(len(characters), SHEET_GLYPHS), SHEET_COLUMNS)
    tile([each[n : n + SHEET_COLUMNS] for n in starts for each in (truth, drawn)]).save(font.with_suffix(".png"))
    before, after = style.draw(characters)[1] > 127, in_drawing_frame(font, characters, style.em.frame) > 127
    return drawn, {
        "composed": style.composer is not None,
        "SSIM": ssim(drawn, truth).mean(),
        "OCR": glyphs_read_right(drawn, characters).mean(),
        "OCR of real": glyphs_read_right(truth, characters).mean(),
        "width ratio": stroke_width(drawn) / stroke_width(truth),
        "tracing IoU": ((before & after).sum(axis=(1, 2)) / (before | after).sum(axis=(1, 2))).mean(),
    }


def score_faces(names: list[str], count: int, out: Path, options: list[str]) -> Iterator[tuple[str, dict]]:
    for name in names:
        face, folder = open_face(name), out / f"{name}-{count}"
        write_samples(face, count, folder)
        yield name, scored([folder], *face.render(TEST), out / f"{name}-{count}.ttf", options)[1]


def score_writers(folder: Path, test: str, count: int, out: Path, options: list[str]) -> Iterator[tuple[str, dict]]:
    writers = {
        writer.name: {path: label for path in sorted(sample_files([writer])) if (label := label_from_name(path))}
        for writer in sorted(filter(Path.is_dir, folder.iterdir()))
    }
    pictures = [{label: path for path, label in labels.items()} for labels in writers.values()]
    shared = sorted(each for each in set.intersection(set(pictures[0]), *pictures) if HANZI.match(each))
    characters = "".join([each for each in test if each in shared] if test else shared[::3][:MOST_TESTED])
    if len(writers) < 2 or not characters:
        sys.exit(f"{folder}: needs two or more writers who wrote some of the same characters")
    truths = [
        frame_glyphs([255 - np.asarray(Image.open(each[c]).convert("L")) for c in characters]) for each in pictures
    ]
    shapes = describe_shapes(np.array(truths))
    for number, (name, labels) in enumerate(writers.items()):
        samples = [path for path, label in labels.items() if label not in characters][:count]
        drawn, scores = scored(samples, characters, truths[number], out / f"{name}-{count}.ttf", options)
        yield name, {"hand match": hand_match(describe_shapes(drawn), shapes, number).mean(), **scores}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("faces", nargs="*", default=FACES, metavar="FACE", help="fetched faces")
    parser.add_argument("--writers", type=Path, metavar="DIR", help="a folder of writers, in place of faces")
    parser.add_argument("--test", default="", metavar="TEXT", help="default: a third of what all the writers wrote")
    parser.add_argument("--samples", type=int, default=len(REFERENCES), help="how many labelled samples")
    parser.add_argument("--out", type=Path, help="keep the fonts, and for each a sheet of real above made glyphs")
    given, options = parser.parse_known_args()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        (out := given.out or Path(scratch)).mkdir(parents=True, exist_ok=True)
        if given.writers:
            results = score_writers(given.writers, given.test, given.samples, out, options)
        else:
            results = score_faces(given.faces, given.samples, out, options)
        for name, scores in results:
            rows.append(scores)
            print(f"{name:10}", *(f"{key} {value:.4f}" for key, value in scores.items()), sep="  ", flush=True)
    print(f"{'mean':10}", *(f"{key} {np.mean([row[key] for row in rows]):.4f}" for key in rows[0]), sep="  ")


if __name__ == "__main__":
    main()
