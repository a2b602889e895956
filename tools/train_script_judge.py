"""Trains the network of `scans.script_judge` on fetched fonts, and scores it on faces that it was not shown.

Needs `fontgan data fetch`. With `--score` it only scores the stored network.
"""

import string
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fontgan_tf.datasets.characters import NEVER_TRAINED, common3000
from fontgan_tf.datasets.font_sets import FaceFiles, font_set
from fontgan_tf.datasets.fonts.fetching import latin_hands
from fontgan_tf.files import ASSETS
from fontgan_tf.ink.strokes import thicken
from fontgan_tf.scans.characters import script_judge
from fontgan_tf.scans.characters.script_judge import JUDGE, JUDGE_FILE, LATIN, TURNS, Verdict, turned_features

SIZE, HIDDEN, EPOCHS = 64, 256, 12
PER_FACE, PER_PEN_WRITER, PEN_WRITERS, PER_LATIN_FACE = 250, 120, 30, 300
HELD_OUT_EVERY = 6  # of the Latin hands
PAGE_SIZES, PAGES = (4, 8, 20), 12
_LETTERS = list("eeeeeeettttaaaaooooiiinnnnssshhhrrrddll" + string.ascii_lowercase)
_OTHERS = list(string.ascii_uppercase + string.digits)

rng = np.random.default_rng(0)


def unsteady(ink: np.ndarray) -> np.ndarray:
    """As a hand might have made it: leaning, stretched, bent, and with another pen."""
    image = Image.fromarray(np.pad(ink, SIZE // 4))
    width, height = image.size
    corners = np.array([[0, 0], [0, height], [width, height], [width, 0]])
    lean = (corners - corners.mean(axis=0)) @ rng.normal(0, 0.09, (2, 2))
    quad = corners + lean + rng.normal(0, 0.04 * SIZE, (4, 2))
    bent = image.transform(image.size, Image.Transform.QUAD, quad.ravel().tolist(), Image.Resampling.BILINEAR)
    return thicken(np.asarray(bent), rng.uniform(-2, 1.2))


def hanzi(face: FaceFiles, characters: Sequence[str], count: int) -> list[np.ndarray]:
    opened = face.open()
    # Commoner characters are simpler, and so harder to tell from letters.
    order = np.argsort(rng.exponential(size=len(characters)) * np.sqrt(np.arange(len(characters)) + 30))
    wanted = opened.drawn(characters[index] for index in order[: count * 8])[:count]
    return [unsteady(ink) for ink in opened.render(wanted, SIZE)[1]]


@cache
def _font(path: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, SIZE * 3 // 4, layout_engine=ImageFont.Layout.BASIC)


def latin(path: Path, count: int) -> list[np.ndarray]:
    """What a page of Latin writing is cut into: letters, words, and now and then parts of two lines."""
    pieces: list[np.ndarray] = []
    while len(pieces) < count:
        pool = _OTHERS if rng.random() < 0.15 else _LETTERS
        length = rng.choice([1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8])
        rows = ["".join(rng.choice(pool, length)) for _ in range(2 if length > 2 and rng.random() < 0.2 else 1)]
        text = "\n".join(row.capitalize() if rng.random() < 0.15 else row for row in rows)
        image = Image.new("L", (SIZE * (length + 2), SIZE * 3))
        ImageDraw.Draw(image).text((SIZE // 2, SIZE // 4), text, 255, _font(path))
        if box := image.getbbox():
            pieces.append(unsteady(np.asarray(image.crop(box))))
    return pieces


def train(chinese: np.ndarray, western: np.ndarray) -> None:
    import keras

    keras.utils.set_random_seed(0)
    features = np.concatenate([*chinese, *western])
    classes = np.concatenate([np.arange(TURNS).repeat(chinese.shape[1]), np.full(TURNS * western.shape[1], LATIN)])
    mean, deviation = features.mean(axis=0), features.std(axis=0)
    layers = keras.layers
    model = keras.Sequential(
        [layers.GaussianNoise(0.5), layers.Dense(HIDDEN, "relu"), layers.Dropout(0.2), layers.Dense(LATIN + 1)]
    )
    batch = 256
    rate = keras.optimizers.schedules.CosineDecay(2e-3, EPOCHS * len(features) // batch)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.AdamW(rate, 0.05), loss, metrics=["accuracy"], steps_per_execution=50)
    model.fit((features - mean) / deviation, classes, batch, EPOCHS, verbose=2)
    hidden, hidden_bias, output, output_bias = (w for layer in model.layers if layer.built for w in layer.get_weights())
    hidden = (hidden / deviation[:, None]).astype(np.float16)
    arrays = {
        "hidden": hidden,
        "hidden_bias": hidden_bias - mean @ hidden,
        "output": output,
        "output_bias": output_bias,
    }
    JUDGE.write(JUDGE_FILE, {}, arrays)


def score(chinese: Sequence[FaceFiles], western: Sequence[Path]) -> None:
    pages = [hanzi(face, NEVER_TRAINED, 150) for face in chinese], [latin(path, 150) for path in western]
    for size in PAGE_SIZES:
        drawn = [[[face[i] for i in rng.permutation(len(face))[:size]] for face in faces * PAGES] for faces in pages]
        upright = [script_judge.judge(page) for page in drawn[0]]
        turned = [
            script_judge.judge([np.rot90(ink, -turn) for ink in page]) == Verdict(turn)
            for page in drawn[0]
            for turn in (1, 2, 3)
        ]
        refused = [script_judge.judge(page).is_latin for page in drawn[1]]
        print(
            f"pages of {size}: upright hanzi left alone {upright.count(Verdict())}/{len(upright)}, "
            f"others set upright {sum(turned)}/{len(turned)}, Latin refused {sum(refused)}/{len(refused)}"
        )


def main() -> None:
    global rng
    faces, hands = font_set("corpus").faces, latin_hands()
    if "--score" not in sys.argv:
        characters = [character for character in common3000() if character not in NEVER_TRAINED]
        counts = {face: PER_FACE for face in faces if face.record.role in ("source", "train")}
        counts |= dict.fromkeys([face for face in faces if face.record.role == "pen"][:PEN_WRITERS], PER_PEN_WRITER)
        shown = [path for index, path in enumerate(hands) if index % HELD_OUT_EVERY]
        shown += sorted((ASSETS / "fonts" / "latin").glob("*-Regular.ttf"))
        train(
            np.concatenate([turned_features(hanzi(face, characters, count)) for face, count in counts.items()], 1),
            np.concatenate([turned_features(latin(path, PER_LATIN_FACE)) for path in shown], 1),
        )
    rng = np.random.default_rng(1)
    score([face for face in faces if face.record.role == "test"], hands[::HELD_OUT_EVERY])


if __name__ == "__main__":
    main()
