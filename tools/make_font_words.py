"""Draws the words that the handwriting experiment uses without IAM, and gathers their fonts' notices. Needs npm."""

import tempfile
from pathlib import Path
from random import Random

from fontgan_tf.datasets.fonts.packages import package_files
from fontgan_tf.datasets.words.word_bundle import BUILT_IN_WORDS, write_bundle
from fontgan_tf.datasets.words.word_corpus import WordCorpus
from fontgan_tf.datasets.words.word_fonts import write_with_font
from fontgan_tf.files import ASSETS

VERSION = "5.3.0"
# None of these is among the fonts that the shipped weights were trained on.
FONTS = {
    "train": ("dawning-of-a-new-day", "gaegu", "give-you-glory", "mali", "pangolin", "waiting-for-the-sunrise"),
    "test": (
        "edu-sa-beginner",
        "la-belle-aurore",
        "nanum-pen-script",
        "nothing-you-could-do",
        "over-the-rainbow",
        "sedgwick-ave",
    ),
}
SHARED = """
We left the town by the old road and did not stop until the light had gone from the hills. There was an inn at the
bridge where a quiet man gave us bread, cheese and a jug of milk. He asked how far we meant to go, and when I told
him he shook his head. Next day it rained, so we sat by the fire with a map and made a new plan for the rest of
the week. My friend wrote to her mother while I fixed the strap of my bag.
"""
OWN = {
    "train": """
    On Friday the sky was clear and we set off again, up a steep path that zigzags over the moor. Six lazy sheep
    came to look at us. From the top you can see both lakes, a dark wood, and just one white farm very far below.
    """,
    "test": """
    Later that year she moved north to work in a small museum near the coast. Every morning brought boxes of letters,
    which had to be sorted, dated and read aloud. Nobody knew who first collected them or why they were kept so long.
    """,
}


def main() -> None:
    words, notices = [], []
    for split, names in FONTS.items():
        texts = (SHARED + OWN[split]).split()
        for name in names:
            package, file = f"@fontsource/{name}", f"files/{name}-latin-400-normal.woff"
            files, _ = package_files("npm", package, VERSION, [file, "LICENSE"])
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"{name}.woff")
                path.write_bytes(files[file])
                words += write_with_font(path, texts, texts, split, Random(name))
            notices.append(f"== Words are drawn with {package} {VERSION} ==\n\n{files['LICENSE'].decode()}")
    origin = {"source": "the built-in words, drawn with 12 open handwriting fonts", "split_rule": "6 fonts in each"}
    write_bundle(BUILT_IN_WORDS, WordCorpus.of(words), origin)
    (ASSETS / "licenses" / "font-words.txt").write_text("\n\n".join(notices), "utf-8")


if __name__ == "__main__":
    main()
