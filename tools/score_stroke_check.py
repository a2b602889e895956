"""Measures the check of strokes on held-out characters, in styles that neither its judge nor its thresholds have seen.

For each style: the share of glyphs that are flagged as they came, and with one stroke erased. The erased stroke is
found by `strokes.fitting`, which the check does not use. For the network there is also the share that are flagged
when the stroke is left out of the content glyph that it draws from. Needs `fontgan data fetch corpus`.
"""

import numpy as np
from train_stroke_check import face_style, pen_style, without_stroke

from fontgan_tf import FontStyle, read_samples
from fontgan_tf.datasets.characters import NEVER_TRAINED, common3000
from fontgan_tf.datasets.fonts.fetching import open_face
from fontgan_tf.datasets.pens.writers import PenWriter
from fontgan_tf.fonts.face import kai
from fontgan_tf.strokes.checking import check_composed, check_drawn
from fontgan_tf.strokes.composer import Composer
from fontgan_tf.strokes.fitting import fit
from fontgan_tf.strokes.glyph_points import CentreLines
from fontgan_tf.strokes.kai import kai_strokes
from fontgan_tf.strokes.lines import to_pairs

FACES, SEEDS = ("xiaowei", "longcang", "shijin", "yusei"), (200, 201)
CHARACTERS = NEVER_TRAINED[1::3]
COMPOSED_FROM = "".join(each for each in common3000() if each not in NEVER_TRAINED)[:72]


def erased(glyph: np.ndarray, strokes: list[np.ndarray], rng: np.random.Generator) -> np.ndarray | None:
    return without_stroke(glyph, CentreLines.along(strokes), int(rng.integers(len(strokes))))


def drawn_doubts(style: FontStyle, rng: np.random.Generator) -> dict[str, list[float]]:
    doubts: dict[str, list[float]] = {"sound": [], "erased": [], "left out": []}
    characters, contents = kai().render(CHARACTERS)
    lacking = [erased(content, kai_strokes(each), rng) for each, content in zip(characters, contents, strict=True)]
    glyphs = style.source.drawer.first_tries(contents)
    left_out = iter(style.source.drawer.first_tries(np.array([each for each in lacking if each is not None])))
    for character, content, glyph, less in zip(characters, contents, glyphs, lacking, strict=True):
        spoilt = erased(glyph, fit(character, glyph).lines, rng), None if less is None else next(left_out)
        for found, picture in zip(doubts.values(), (glyph, *spoilt), strict=True):
            if picture is not None:
                found.append(check_drawn(character, picture, content).doubt)
    return doubts


def composed_doubts(composer: Composer, rng: np.random.Generator) -> dict[str, list[float]]:
    doubts: dict[str, list[float]] = {"sound": [], "erased": []}
    for character in CHARACTERS:
        glyph, lines = composer.draw(character), list(to_pairs(composer.write(character).strokes))
        for found, picture in zip(
            doubts.values(), (glyph, erased(glyph, fit(character, glyph).lines, rng)), strict=True
        ):
            if picture is not None:
                found.append(check_composed(character, picture, lines, composer.pen_width))
    return doubts


def report(results: dict[str, dict[str, list[float]]]) -> None:
    kinds = next(iter(results.values()))
    pooled = {kind: [doubt for each in results.values() for doubt in each[kind]] for kind in kinds}
    for name, doubts in (results | {"all": pooled}).items():
        shares = (f"{kind} {np.mean(np.array(found) > 0):6.1%} of {len(found)}" for kind, found in doubts.items())
        print(f"{name:12}", *shares, sep="   ", flush=True)


def main() -> None:
    rng = np.random.default_rng(0)
    styles = {name: face_style(name) for name in FACES} | {"built in": FontStyle.from_samples(read_samples())}
    styles |= {f"pen {seed}": pen_style(seed) for seed in SEEDS} | {"random": FontStyle.random(SEEDS[0])}
    print("Drawn by the network")
    report({name: drawn_doubts(style, rng) for name, style in styles.items()})
    hands = {"longcang": open_face("longcang")} | {f"pen {seed}": PenWriter(seed) for seed in SEEDS}
    print("Composed")
    report(
        {name: composed_doubts(Composer.from_samples(*hand.render(COMPOSED_FROM)), rng) for name, hand in hands.items()}
    )


if __name__ == "__main__":
    main()
