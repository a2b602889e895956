"""Rebuilds the bundled glyph tests, the quick training set and their faces' notices.

Run `fontgan data fetch corpus` first.
"""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from fontgan_tf.datasets.bundled import (
    FIFTY_NOTICES_FILE,
    FIFTY_TEST_FILE,
    QUICK_CORPUS_FILE,
    TEST_FORMAT,
    UNSEEN_NOTICES_FILE,
    UNSEEN_TEST_FILE,
)
from fontgan_tf.datasets.characters import FIFTY_TEST, REFERENCES
from fontgan_tf.datasets.font_sets import font_set
from fontgan_tf.datasets.fonts.fetching import open_face
from fontgan_tf.datasets.fonts.font_table import NOTICE_FILE, FontSource, sources
from fontgan_tf.datasets.fonts.glyph_packing import SamplingRule, pack_glyphs
from fontgan_tf.fonts.face import Face, kai

QUICK_CHARACTERS, QUICK_MB = 1000, 2.5
FIFTY_PREAMBLE = """\
data/fifty-test.glyphs holds pictures of glyphs of the faces below, and data/quick.bundle holds polygons traced from
such pictures. tools/build_glyph_assets.py of fontgan-tf made both on {date}: it chose characters, scaled and drew
them, and for the bundle traced and simplified them. Each face's glyphs stay under that face's licence. Both files also
hold glyphs of AR PL KaitiM GB (see ARPHICPL.TXT). The text of Apache-2.0 is the package's LICENSE; the other
licences are given in full below.
"""
UNSEEN_PREAMBLE = """\
data/unseen-test.glyphs holds pictures of glyphs of the faces below. tools/build_glyph_assets.py of fontgan-tf made it
on {date}: it chose characters, and scaled and drew them. Each face's glyphs stay under that face's licence, which is
given in full below. The file also holds glyphs of AR PL KaitiM GB (see ARPHICPL.TXT).

shijin is Maoken Assorted Sans (猫啃什锦黑) 1.30, whose files carry no copyright line. The MIT text in its entry is
that of the package; the font is under the SIL Open Font License 1.1, as given in the other entries.
"""
ENTRIES = (
    "Each entry gives the notices in the fonts' name tables, then the licence file of the package they came from.\n"
)


def draw(face: Face, characters: str) -> np.ndarray:
    drawn, pixels = face.render(characters)
    if drawn != characters:
        raise SystemExit(f"{face.name} lacks some of {characters}")
    return pixels


def write_test(styles: list[FontSource], path: Path) -> None:
    names = [source.face.name for source in styles]
    glyphs = np.stack([draw(open_face(name), REFERENCES + FIFTY_TEST) for name in names])
    references, truth = np.split(glyphs, [len(REFERENCES)], axis=1)
    arrays = {"content": draw(kai(), FIFTY_TEST), "references": references, "truth": truth}
    TEST_FORMAT.write(path, {"styles": names}, arrays)


def write_notices(styles: list[FontSource], preamble: str, path: Path) -> None:
    packages = defaultdict(list)
    for source in styles:
        packages[f"{source.package} {source.version}"].append(source)
    parts = [preamble.format(date=date.today()), ENTRIES]
    for package, members in packages.items():
        faces = {source: open_face(source.face.name) for source in members}
        titles = [f"{source.face.name}: {face.name} ({source.licence})" for source, face in faces.items()]
        parts.append("\n".join(["=" * 100, *titles, f"from {package}\n"]))
        parts += dict.fromkeys(f"{face.notice}\n" for face in faces.values())
        parts.append((members[0].folder / NOTICE_FILE).read_text("utf-8"))
    path.write_text("\n".join(parts).replace("\r\n", "\n").replace("\r", "\n"), "utf-8")


def main() -> None:
    fonts = font_set("fifty")
    styles = [source for source in sources("fifty") if source.face.fifty]
    write_test(styles, FIFTY_TEST_FILE)
    write_notices(styles, FIFTY_PREAMBLE, FIFTY_NOTICES_FILE)
    unseen = [source for source in sources("corpus") if source.face.role == "test"]
    write_test(unseen, UNSEEN_TEST_FILE)
    write_notices(unseen, UNSEEN_PREAMBLE, UNSEEN_NOTICES_FILE)
    rule = SamplingRule(glyphs=15_000, source_rate=1, simplified_rate=1)
    count = pack_glyphs(
        replace(fonts, characters=fonts.characters[:QUICK_CHARACTERS]), QUICK_CORPUS_FILE, QUICK_MB, rule
    )
    print(f"{QUICK_CORPUS_FILE.name}: {count} glyphs")


if __name__ == "__main__":
    main()
