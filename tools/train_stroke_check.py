"""Trains the judges of lost and gained strokes in `strokes.checking`, on the network's drawings with strokes erased.

The styles are open faces that are not test faces, pen writers and random ones, and no character is a held-out one.
Needs `fontgan data fetch corpus`, and takes about four minutes. `score_stroke_check.py` measures the result.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from fontgan_tf import FontStyle, Samples
from fontgan_tf.datasets.characters import NEVER_TRAINED, REFERENCES, gb2312
from fontgan_tf.datasets.fonts.fetching import open_face
from fontgan_tf.datasets.pens.writers import PenWriter
from fontgan_tf.fonts.face import kai
from fontgan_tf.ink.strokes import stroke_width
from fontgan_tf.strokes.checking import (
    JUDGE_PARTS,
    JUDGES_FILE,
    JUDGES_FORMAT,
    content_lines,
    judge,
    stray_evidence,
    stroke_evidence,
)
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
LEFT_OUT_SHARE = 0.4
FLAGGED_SOUND = {"lost": 0.013, "gained": 0.002}
"""Each threshold flags this share of the drawings as they came, some of which have really lost a stroke."""
HIDDEN, BATCH, EPOCHS = {"lost": 96, "gained": 24}, 256, 40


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
    amount = (glyph.astype(int) - erased).sum() / 255
    return erased if amount > LEAST_ERASED * (2 * radius) ** 2 and erased.max() > 127 else None


class Drawn(NamedTuple):
    """A content glyph and its drawing, and perhaps a stroke with the drawing of the content glyph that lacks it."""

    lines: CentreLines
    content: np.ndarray
    glyph: np.ndarray
    left_out: tuple[int, np.ndarray] | None


def drawings(rng: np.random.Generator) -> Iterator[Drawn]:
    """A tenth are from other content fonts, and as many more take a skeleton's branches for strokes."""
    pool, others = [each for each in gb2312() if each not in NEVER_TRAINED], list(map(open_face, OTHER_CONTENT))
    invented = [make(seed) for seed in range(INVENTED) for make in (pen_style, FontStyle.random)]
    for style in [*map(face_style, FACES.split()), *invented]:
        chosen = []
        for character in rng.choice(pool, CHARACTERS_EACH, replace=False).tolist():
            face = others[rng.integers(len(others))] if rng.random() < 0.1 else kai()
            for content in face.render(character)[1]:
                lines = CentreLines.of_skeleton(content) if rng.random() < 0.1 else content_lines(character, content)
                stroke = int(rng.integers(lines.strokes.shape[1]))
                lacking = without_stroke(content, lines, stroke) if rng.random() < LEFT_OUT_SHARE else None
                chosen.append((lines, content, stroke, lacking))
        contents = [each for _, content, _, lacking in chosen for each in (content, lacking) if each is not None]
        drawn = iter(style.source.drawer.first_tries(np.array(contents)))
        for lines, content, stroke, lacking in chosen:
            yield Drawn(lines, content, next(drawn), None if lacking is None else (stroke, next(drawn)))


def examples(drawn: Iterable[Drawn], rng: np.random.Generator) -> dict[str, tuple[list, list]]:
    """For each fault, the evidence of each sound glyph, and of each faulty one's strokes with the culprit's first."""
    whole, lost, plain, gained = [], [], [], []
    for lines, content, glyph, left_out in drawn:
        edges, odds = Edges.of(content), lines.strokes.sum(axis=0, dtype=float) ** -0.5
        match = match_edges(edges, Edges.of(glyph), lines)
        whole.append(stroke_evidence(match, lines, glyph))
        plain.append(stray_evidence(match, content))
        strokes = rng.choice(len(odds), min(len(odds) - 1, 2), replace=False, p=odds / odds.sum())
        spoilt = [(stroke, without_stroke(glyph, match.lines, stroke)) for stroke in strokes]
        for stroke, picture in [*spoilt, left_out] if left_out else spoilt:
            if picture is not None:
                evidence = stroke_evidence(match_edges(edges, Edges.of(picture), lines), lines, picture)
                lost.append(np.roll(evidence, -stroke, axis=0))
        # Beside a content glyph that lacks a stroke, the drawing has gained one.
        if len(strokes) and (lacking := without_stroke(content, lines, strokes[0])) is not None:
            kept = lines.strokes[:, strokes[0]] == 0
            others = CentreLines.numbered(lines.places[kept], lines.strokes[kept].argmax(axis=1))
            gained.append(stray_evidence(match_edges(Edges.of(lacking), match.drawn, others), lacking))
    return {"lost": (whole, lost), "gained": (plain, gained)}


def trained(fault: str, sound: list, faulty: list) -> dict[str, np.ndarray]:
    """A judge's weights. A lost stroke may show best in a neighbour, so it learns again from those it found worst."""
    negative = np.vstack([each for each in sound if each is not None])
    groups = [np.atleast_2d(each) for each in faulty if each is not None]
    weights = fitted(fault, negative, np.array([each[0] for each in groups]))
    weights = fitted(fault, negative, np.array([each[judge(each, fault, weights).argmax()] for each in groups]))
    doubts = [-np.inf if each is None else judge(each, fault, weights).max() for each in sound]
    weights[f"{fault}.out_bias"] -= np.quantile(doubts, 1 - FLAGGED_SOUND[fault])
    return weights


def fitted(fault: str, negative: np.ndarray, positive: np.ndarray) -> dict[str, np.ndarray]:
    """A perceptron that tells the two apart, with the scaling of the evidence folded in."""
    import keras

    evidence = np.vstack([negative, positive])
    mean, spread = evidence.mean(axis=0), evidence.std(axis=0)
    keras.utils.set_random_seed(0)
    model = keras.Sequential([keras.layers.Dense(HIDDEN[fault], "relu"), keras.layers.Dense(1)])
    rate = keras.optimizers.schedules.CosineDecay(1e-2, EPOCHS * len(evidence) // BATCH)
    loss = keras.losses.BinaryCrossentropy(from_logits=True)
    model.compile(keras.optimizers.AdamW(rate, weight_decay=0.1), loss, steps_per_execution=32)
    model.fit((evidence - mean) / spread, np.arange(len(evidence)) >= len(negative), BATCH, EPOCHS, verbose=0)
    hidden, hidden_bias, out, out_bias = model.get_weights()
    parts = hidden / spread[:, None], hidden_bias - mean / spread @ hidden, out[:, 0], out_bias
    return {f"{fault}.{name}": part.astype(np.float32) for name, part in zip(JUDGE_PARTS, parts, strict=True)}


def main() -> None:
    judges: dict[str, np.ndarray] = {}
    for fault, groups in examples(drawings(np.random.default_rng(0)), np.random.default_rng(1)).items():
        judges |= trained(fault, *groups)
    JUDGES_FORMAT.write(JUDGES_FILE, {}, judges)


if __name__ == "__main__":
    main()
