"""Uses the installed package as a newcomer would. Run it in an empty folder outside the checkout.

python try_install.py core PHOTO  # a font from the photo, a page and a training step
python try_install.py extras      # the recogniser, the studio and a training step on JAX
"""

import os
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
from PIL import Image

from fontgan_tf import read_samples
from fontgan_tf.fonts.face import Face, kai

CHARACTERS = "天地玄黄"
FONTGAN = str(Path(sys.executable).with_name("fontgan"))
TRAINING = (
    "-m fontgan_tf.experiments.font_transfer --train quick --data bundled --steps 1 --no-score "
    "--set size=32 --set width=2 --set blocks=1 --set critic_scales=1 --set batch=2 --set generator_every=1"
)


def try_core(photo: str) -> None:
    subprocess.run([FONTGAN, "font", photo, "-o", "My.ttf", "--chars", CHARACTERS], check=True)
    assert Face("My.ttf").render(CHARACTERS)[0] == CHARACTERS

    for suffix in (".avif", ".bmp", ".tif", ".webp", ".pdf"):
        Image.fromarray(255 - kai().render("永")[1][0]).save(f"永{suffix}")
        assert read_samples(f"永{suffix}").labels == ["永"], suffix
    assert len(read_samples(Path(__file__).parents[1] / "tests" / "data" / "kai_sideways.heic")) == 4

    Path("letter.txt").write_text("The apples are ready.", encoding="utf-16")
    subprocess.run([FONTGAN, "write", "--text-file", "letter.txt", "-o", "page.png"], check=True)
    assert 0 < np.mean(np.asarray(Image.open("page.png").convert("L")) < 128) < 0.1

    train("tensorflow")


def try_extras() -> None:
    from fontgan_tf.metrics import ocr

    assert ocr.recogniser_name() == "PP-OCRv6_rec_small"
    assert ocr.read_glyphs(kai().render("永我家道")[1]) == list("永我家道")

    with subprocess.Popen([FONTGAN, "studio", "--port", "0", "--no-browser"], stdout=subprocess.PIPE) as studio:
        try:
            assert studio.stdout
            greeting = studio.stdout.readline().decode()
            with build_opener(ProxyHandler({})).open(greeting.split()[-1], timeout=180) as page:
                assert b"fontgan studio" in page.read()
        finally:
            studio.terminate()

    train("jax")


def train(backend: str) -> None:
    command = [sys.executable, *TRAINING.split(), "--out", backend]
    subprocess.run(command, env=os.environ | {"KERAS_BACKEND": backend}, check=True)
    assert "generator/loss" in Path(backend, "log.json").read_text("utf-8")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["core", photo]:
            try_core(photo)
        case ["extras"]:
            try_extras()
        case _:
            sys.exit(__doc__)
