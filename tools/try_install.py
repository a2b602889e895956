"""Uses the installed package as a newcomer would. Run it in an empty folder outside the checkout.

python try_install.py core PHOTO  # fonts and pages, from a photo of notes and without one, and a training step
python try_install.py extras      # an ONNX export, the studio and a training step on JAX
"""

import io
import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import docx
import numpy as np
import onnxruntime
import pypdfium2
from PIL import Image

from fontgan_tf import read_samples
from fontgan_tf.fonts.face import Face, kai
from fontgan_tf.metrics import ocr

CHARACTERS = "永和九年"
FONTGAN = str(Path(sys.executable).with_name("fontgan"))
TRAINING = (
    "-m fontgan_tf.experiments.font_transfer --train quick --data bundled --steps 1 --no-score "
    "--set size=32 --set width=2 --set blocks=1 --set critic_scales=1 --set batch=2 --set generator_every=1"
)


def try_core(photo: str) -> None:
    assert ocr.recogniser_name() == "PP-OCRv6_rec_small"
    for samples in [photo], []:  # own strokes, and the network
        subprocess.run([FONTGAN, "font", *samples, "-o", "My.ttf", "--chars", CHARACTERS], check=True)
        assert ocr.read_glyphs(Face("My.ttf").render(CHARACTERS)[1]) == list(CHARACTERS)

    document = docx.Document()
    document.add_paragraph(CHARACTERS)
    document.save("essay.docx")
    subprocess.run([FONTGAN, "write", photo, "--text-file", "essay.docx", "-o", "essay.pdf"], check=True)
    assert CHARACTERS in pypdfium2.PdfDocument("essay.pdf")[0].get_textpage().get_text_bounded()

    for suffix in (".avif", ".bmp", ".tif", ".webp", ".pdf"):
        Image.fromarray(255 - kai().render("永")[1][0]).save(f"永{suffix}")
        assert read_samples(f"永{suffix}").labels == ["永"], suffix
    assert len(read_samples(Path(__file__).parents[1] / "tests" / "data" / "kai_sideways.heic")) == 4

    Path("letter.txt").write_text("The apples are ready.", encoding="utf-16")
    subprocess.run([FONTGAN, "write", "--text-file", "letter.txt", "-o", "page.png"], check=True)
    assert 0 < np.mean(np.asarray(Image.open("page.png").convert("L")) < 128) < 0.1

    train("tensorflow")


def try_extras() -> None:
    subprocess.run([FONTGAN, "export", "font", "model", "--paper", "--format", "onnx"], check=True)
    references = np.float32(kai().render(CHARACTERS)[1][..., None] / 255)
    assert onnxruntime.InferenceSession("model/encode_style.onnx").run(None, {"references": references})[0].any()

    try_studio()
    train("jax")


def try_studio() -> None:
    """Drops a picture of one character on the studio, which must show its label and a preview."""
    Image.fromarray(255 - kai().render("永")[1][0]).save(photo := io.BytesIO(), "JPEG")
    form = '--part\r\nContent-Disposition: form-data; name="files"; filename="永.jpg"\r\n\r\n'.encode()
    form += photo.getvalue() + b"\r\n--part--\r\n"
    with subprocess.Popen([FONTGAN, "studio", "--port", "0", "--no-browser"], stdout=subprocess.PIPE) as studio:
        try:
            assert studio.stdout
            address, visit = studio.stdout.readline().split()[-1].decode(), build_opener(ProxyHandler({})).open
            visit(Request(f"{address}uploads/samples", form, {"Content-Type": "multipart/form-data; boundary=part"}))
            while 'data-busy="true"' in (page := visit(address).read().decode()):
                time.sleep(0.5)
            assert 'value="永" placeholder' in page and "paper specimen" in page and visit(f"{address}static/pad.js")
        finally:
            studio.terminate()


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
