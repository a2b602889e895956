"""Trains the judge of lost strokes in `strokes.checking`, on the network's drawings with a stroke erased.

The styles are open faces that are not test faces, pen writers and random ones, and no character is a held-out one.
Needs `fontgan data fetch corpus`, and takes about two minutes. `score_stroke_check.py` measures the result.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from fontgan_tf import FontStyle, Samples
from fontgan_tf.datasets.characters import NEVER_TRAINED, REFERENCES, gb2312
from fontgan_tf.datasets.fonts.fetching import open_face
from fontgan_tf.datasets.pens.writers import PenWriter
from fontgan_tf.fonts.face import kai
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.strokes.checking import JUDGE_FILE, JUDGE_FORMAT, content_lines, judge, stroke_evidence
from fontgan_tf.strokes.edge_matching import match_edges
from fontgan_tf.strokes.glyph_points import CentreLines, Edges, squared_distances

FACES = """
wenkai wenkai300 sans100 sans400 sans700 sans900 serif200 serif400 serif900 maple300 song mashan zhimang liujian kuaile
huangyou smiley tangyuan seto klee zenmaru400 hachimaru hina kiwi potta yomogi yujisyuku kurenaido kouzant kiloji
mouhitsu yoz mplus100 cwfs
"""
OTHER_CONTENT = ("twkai", "sans400", "serif400")
INVENTED, CHARACTERS_EACH = 7, 125
"""There are so many pen writers, and as many random styles."""
LEAST_ERASED = 0.6  # square stroke widths: less than this is not even a dot
FLAGGED_SOUND = 0.015
"""The threshold flags this share of the drawings as they came, some of which have really lost a stroke."""
HIDDEN, EPOCHS = 64, 40


def unlabelled_style(images: np.ndarray) -> FontStyle:
    return FontStyle.from_samples(Samples(images, [None] * len(images), ["sample"] * len(images)))


def face_style(name: str) -> FontStyle:
    face = open_face(name)
    return unlabelled_style(face.render(face.drawn(REFERENCES + "的是在有和")[: len(REFERENCES)])[1])


def pen_style(seed: int) -> FontStyle:
    return unlabelled_style(np.array(list(map(PenWriter(seed).write, REFERENCES))))


def without_stroke(glyph: np.ndarray, lines: CentreLines, stroke: int) -> np.ndarray | None:
    """The glyph with the ink of one of its strokes erased, or None if that stroke has next to none of its own."""
    rows, columns = np.nonzero(glyph)
    apart = np.sqrt(np.abs(squared_distances(np.column_stack([columns, rows]) - 63.5, lines.places)))
    mine, radius = lines.strokes[:, stroke] > 0, stroke_width(glyph) / 2
    to_it, to_others = apart[:, mine].min(axis=1), apart[:, ~mine].min(axis=1, initial=np.inf)
    gone = np.zeros_like(glyph)
    gone[rows, columns] = (to_others > radius + 0.8) & (to_it < np.maximum(to_others, radius + 1.5))
    # Opening takes away the slivers that are left along the cut.
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5 if radius > 3.4 else 3 if radius > 1.8 else 1,) * 2)
    rest = cv2.GaussianBlur(cv2.morphologyEx(glyph * (1 - gone), cv2.MORPH_OPEN, disc), (3, 3), 0.7)
    erased = np.where(cv2.dilate(gone, np.ones((5, 5))), rest, glyph)
    return erased if (glyph.astype(int) - erased).sum() / 255 > LEAST_ERASED * (2 * radius) ** 2 else None


def drawings(rng: np.random.Generator) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Characters with their content glyphs and the network's drawings. A tenth are from other content fonts."""
    pool, others = [each for each in gb2312() if each not in NEVER_TRAINED], list(map(open_face, OTHER_CONTENT))
    invented = [make(seed) for seed in range(INVENTED) for make in (pen_style, FontStyle.random)]
    for style in [*map(face_style, FACES.split()), *invented]:
        for character in rng.choice(pool, CHARACTERS_EACH, replace=False).tolist():
            face = others[rng.integers(len(others))] if rng.random() < 0.1 else kai()
            for content in face.render(character)[1]:
                yield character, content, style.source.drawer.first_try(content)


def examples(drawn: Iterator[tuple[str, np.ndarray, np.ndarray]], rng: np.random.Generator) -> tuple[list, list]:
    """The evidence of each drawing's strokes, and that of each erased stroke. Short strokes are erased more often."""
    sound, lost = [], []
    for character, content, glyph in drawn:
        lines = CentreLines.of_skeleton(content) if rng.random() < 0.1 else content_lines(character, content)
        edges, odds = Edges.of(content), 1 / lines.strokes.sum(axis=0, dtype=float)
        match = match_edges(edges, Edges.of(glyph), lines)
        sound.append(stroke_evidence(match, lines, glyph))
        for stroke in rng.choice(len(odds), min(len(odds) - 1, 3), replace=False, p=odds / odds.sum()):
            if (erased := without_stroke(glyph, match.lines, stroke)) is not None:
                lost.append(stroke_evidence(match_edges(edges, Edges.of(erased), lines), lines, erased)[stroke])
    return sound, lost


def trained(sound: list[np.ndarray], lost: list[np.ndarray]) -> dict[str, np.ndarray]:
    """The judge's weights, with the scaling of the evidence and the threshold folded in."""
    import keras

    evidence = np.vstack([*sound, *lost])
    is_lost, mean, spread = np.arange(len(evidence)) >= len(evidence) - len(lost), evidence.mean(0), evidence.std(0)
    keras.utils.set_random_seed(0)
    model = keras.Sequential([keras.layers.Dense(HIDDEN, "relu"), keras.layers.Dense(1)])
    rate = keras.optimizers.schedules.CosineDecay(1e-2, EPOCHS * len(evidence) // 512)
    loss = keras.losses.BinaryCrossentropy(from_logits=True)
    model.compile(keras.optimizers.AdamW(rate, weight_decay=0.1), loss, steps_per_execution=32)
    model.fit((evidence - mean) / spread, is_lost, batch_size=512, epochs=EPOCHS, verbose=0)
    hidden, hidden_bias, out, out_bias = model.get_weights()
    weights = {"hidden": hidden / spread[:, None], "hidden_bias": hidden_bias - mean / spread @ hidden}
    weights |= {"out": out[:, 0], "out_bias": out_bias}
    threshold = np.quantile([judge(strokes, weights).max() for strokes in sound], 1 - FLAGGED_SOUND)
    return {name: array.astype(np.float32) for name, array in (weights | {"out_bias": out_bias - threshold}).items()}


def main() -> None:
    sound, lost = examples(drawings(np.random.default_rng(0)), np.random.default_rng(1))
    JUDGE_FORMAT.write(JUDGE_FILE, {}, trained(sound, lost))


if __name__ == "__main__":
    main()
