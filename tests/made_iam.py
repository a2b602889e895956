"""A small tree in IAM's layout, with each of the faults that real copies have. None of it is IAM's."""

import io
import tarfile
import zipfile

import numpy as np
from PIL import Image, ImageDraw, ImageFont

WRITERS = {"a01-000u": "000", "a01-007": "004", "g01-001": "301", "g02-002x": "303", "h01-003": "400"}
LINES = (
    "we met at the old mill by noon",
    'she said , " it was late " .',
    "then all of us went home to tea",
    "a dog ran down the wet lane",
    "birds sang in six tall trees",
)
FAULTS = (
    "a01-000u-08-00 err 170 100 1500 80 40 NN wrong",
    "a01-000u-08-01 ok 170 -1 -1 -1 -1 ATI the",
    "a01-000u-08-02 ok 170 300 1500 80 40 &GA #",
    "a01-000u-08-03 ok 170 400 1500 80 40 NN empty",
    "a01-000u-08-04 ok 170 500 1500 80 40 NN broken",
    "a01-000u-08-05 ok 170 600 1500 80 40 NN absent",
    "a01-000u-08-06 ok 170 700",
    "a01-000u-00-00 ok 170 100 100 80 40 NN again",
    "z09-999-00-00 ok 170 100 100 80 40 NN orphan",
)
SKIPPED = {
    "marked as badly segmented": 1,
    "no bounding box": 1,
    "crossed out": 1,
    "empty or broken image": 2,
    "no image": 1,
    "malformed record": 1,
    "repeated record": 1,
    "form has no writer": 1,
}
TOKENS = sum(len(line.split()) for line in LINES) + 1
"""Of each form: its lines, and one word with spaces."""


def _png(grey):
    file = io.BytesIO()
    Image.fromarray(grey).save(file, "PNG")
    return file.getvalue()


def _word(text, font):
    left, top, right, bottom = font.getbbox(text)
    image = Image.new("L", (right - left + 2, bottom - top + 2), 240)
    ImageDraw.Draw(image).text((1 - left, 1 - top), text, 40, font)
    return np.asarray(image), top


def iam_files():
    """Each file's content by its path, as in the official archives once unpacked."""
    records, images = [], {}
    for number, form in enumerate(WRITERS):
        font = ImageFont.load_default(40 + 8 * number)
        for row, words in enumerate([*(line.split() for line in LINES), ["B B C"]]):
            x = 100
            for position, text in enumerate(words):
                opening = text == '"' and position < 4
                if not text[0].isalpha() and not opening:
                    x -= font.size // 2 - 2
                grey, top = _word(text, font)
                name = f"{form}-{row:02d}-{position:02d}"
                records.append(f"{name} ok 170 {x} {100 + 150 * row + top} {grey.shape[1]} {grey.shape[0]} NN {text}")
                images[name] = _png(grey)
                x += grey.shape[1] + (2 if opening else font.size // 2)
    sound = images["a01-000u-00-00"]
    images |= dict.fromkeys(("a01-000u-08-00", "a01-000u-08-02", "z09-999-00-00", "a01-000u-09-00"), sound)
    images |= {"a01-000u-08-01": _png(np.zeros((1, 1), np.uint8)), "a01-000u-08-03": b"", "a01-000u-08-04": sound[:60]}
    forms = [f"{form} {writer} 2 all 6 6 52 52" for form, writer in WRITERS.items()]
    return {
        "ascii/words.txt": "\n".join(["# a01-000u-00-00 ok 154 1 408 768 27 51 AT A", *records, *FAULTS]).encode(),
        "ascii/forms.txt": "\n".join(["# format: a01-000u 000 2 prt 7 5 52 36", *forms, ""]).encode(),
        **{f"words/{name[:3]}/{name[:-6]}/{name}.png": data for name, data in images.items()},
    }


def write_tree(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def write_archive(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
