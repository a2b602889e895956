"""Small files that ask for too much, and a runner for commands under a memory cap.

`python tests/oversized.py` prints each command's outcome and time.
"""

import io
import json
import os
import struct
import subprocess
import sys
import tarfile
import tempfile
import zipfile
import zlib
from contextlib import redirect_stderr
from pathlib import Path

import numpy as np
from PIL import Image

MEMORY_CAP = 512 * 2**20

FONT, WRITE = "font --chars 永 ", "write -o page.pdf --text a "
CASES = {
    FONT + "pixels.png": "pixels.png: larger than the limit of 150 megapixels",
    WRITE + "pixels.gif": "pixels.gif: larger than the limit of 150 megapixels",
    WRITE + "thread.png": "thread.png: longer than the limit of 65,535 pixels",
    FONT + "pages.tif": "pages.tif: has more than the limit of 200 pages",
    FONT + "pages.pdf": "pages.pdf: has more than the limit of 200 pages",
    FONT + "image.pdf": "image.pdf: holds an image larger than the limit of 150 megapixels",
    WRITE + "forms.pdf": "forms.pdf: a page needs more than the limit",
    FONT + "many": "many: more than the limit of 20,000 sample files",
    FONT + "large.ttf": "large.ttf: a font file may hold at most 500 MB",
    FONT + "--content-font bomb.woff2": "bomb.woff2: unpacks to more than the limit of 500 MB",
    "font --chars characters.txt": "characters.txt: 80,000 different characters; the limit is 60,000",
    "font --chars large.txt": "large.txt: a text file may hold at most 20 MB",
    "write -o page.pdf --text-file long.txt": "pages, and the limit is 1,000",
    "synth long.txt -o words": "long.txt: more than the limit of 500,000 lines",
    "synth words.txt -o words --styles 10000000": "must make from 1 to 10,000,000 images",
    FONT + "large.style": "large.style: unpacks to more than the limit of 1 GiB",
    FONT + "header.style": "header.style: its header is over the limit of 64 MiB",
    FONT + "shape.style": "shape.style: damaged",
    FONT + "bzip2.style": "bzip2.style: damaged",
    WRITE + "--weights large.npz": "large.npz: unpacks to more than the limit of 1 GiB",
    WRITE + "--weights deep.npz": "deep.npz: its model's setting 'depth' is over the limit of 32",
    "export font model --run wide.npz": "wide.npz: its model's setting 'channels' is over the limit of 4,096",
    "font_transfer --train quick --data large.bundle": "large.bundle: unpacks to more than the limit of 1 GiB",
    "font_transfer --train quick --data glyphs.bundle": "glyphs.bundle: a bundle may hold at most 1,000,000 glyphs",
    "handwriting --train quick --data words.bundle": "words.bundle: unpacks to more than the limit of 8 GiB",
    "data build --iam iam.zip": "iam.zip: unpacks to more than the limit of 16 GiB",
    "data build --iam iam.tgz": "iam.tgz: unpacks to more than the limit of 16 GiB",
    "data build --iam bzip2.zip": "bzip2.zip: has a password or an unusual compression",
}


def archive(path, kind, header=(), members=(), claimed=(), method=zipfile.ZIP_DEFLATED):
    """One of our archives, in whose directory the members of `claimed` have those sizes."""
    with zipfile.ZipFile(path, "w", method) as file:
        file.writestr("header.json", json.dumps({"format": kind, "version": 1, **dict(header)}))
        for name, data in dict(members).items():
            file.writestr(name, data)
        for name, size in dict(claimed).items():
            file.getinfo(name).file_size = size


def npy(shape, data=b""):
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), {"descr": "|u1", "fortran_order": False, "shape": shape})
    return file.getvalue() + data


def pdf(path, *xobjects):
    """A page that draws the first XObject. Each is a dictionary's entries and a stream, and knows the next as /X."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>"]
    objects += ["<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>"]
    for entries, stream in [("", "/X Do"), *xobjects]:
        resources = f"/Resources<</XObject<</X {len(objects) + 2} 0 R>>>>"
        objects.append(f"<<{entries}{resources}/Length {len(stream)}>>stream\n{stream}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    Path(path).write_text(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n")


def _pictures():
    dot = Image.new("L", (8, 8))
    for name, size in ("pixels.png", (13_000, 13_000)), ("thread.png", (30_000_000, 4)):
        dot.save(name)
        data = Path(name).read_bytes()
        header = b"IHDR" + struct.pack(">II", *size) + data[24:29]
        Path(name).write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    dot.save(gif := io.BytesIO(), "GIF")
    Path("pixels.gif").write_bytes(gif.getvalue()[:6] + b"\xff" * 4 + gif.getvalue()[10:])
    for name in ("pages.tif", "pages.pdf"):
        dot.save(name, save_all=True, append_images=[dot] * 200)
    pdf("image.pdf", ("/Subtype/Image/Width 60000/Height 60000/BitsPerComponent 8/ColorSpace/DeviceGray", "0"))
    form = "/Subtype/Form/BBox[0 0 9 9]"
    pdf("forms.pdf", *[(form, "/X Do " * 30)] * 8, (form, "0 0 m 1 1 l S"))
    Path("many").mkdir()
    for number in range(20_001):
        os.link("pixels.png", f"many/{number}.png")


def _texts_and_fonts():
    for name in ("large.ttf", "large.txt"):
        with Path(name).open("wb") as file:
            file.truncate(600_000_000)
    Path("bomb.woff2").write_bytes(b"wOF2".ljust(16, b"\0") + (2**31).to_bytes(4) + bytes(28))
    Path("characters.txt").write_text("".join(map(chr, range(0x30000, 0x30000 + 80_000))), "utf-8")
    Path("long.txt").write_text("word\n" * 3_000_000)
    Path("words.txt").write_text("one\ntwo\n")


def _archives():
    kinds = {"large.style": "font style", "large.npz": "weights", "large.bundle": "glyph bundle"}
    for name, kind in {**kinds, "words.bundle": "word bundle", "iam.zip": ""}.items():
        archive(name, kind, members={"a.npy": b""}, claimed={"a.npy": 2**40})
    archive("header.style", "font style", claimed={"header.json": 2**29})
    archive("shape.style", "font style", members={"own.npy": npy((2**20, 128, 128))})
    archive("bzip2.style", "font style", method=zipfile.ZIP_BZIP2)
    archive("bzip2.zip", "", method=zipfile.ZIP_BZIP2)
    archive("deep.npz", "weights", {"class": "LineGenerator", "config": {"depth": 4000}, "notes": {}})
    archive("wide.npz", "weights", {"class": "FewShotGenerator", "config": {"channels": 10**6}, "notes": {}})
    counts = {"counts.npy": npy((10**6 + 1,), bytes(10**6 + 1))}
    archive("glyphs.bundle", "glyph bundle", {"faces": [], "characters": ""}, counts)
    member = tarfile.TarInfo("words.txt")
    member.size = 2**40
    Path("iam.tgz").write_bytes(zlib.compress(member.tobuf() + bytes(10_240), wbits=31))


def outcomes(folder):
    """Each case's exit status, standard error and CPU seconds, and whether a framework had been imported by then."""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2", "FONTGAN_DATA": str(folder)}
    command = [sys.executable, __file__, "--capped"]
    return json.loads(subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def _run_capped():
    import resource

    from fontgan_tf import command
    from fontgan_tf.cli.main import app
    from fontgan_tf.experiments import font_transfer, handwriting

    _pictures(), _texts_and_fonts(), _archives()
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    experiments, results = {"font_transfer": font_transfer.app, "handwriting": handwriting.app}, {}
    for case in CASES:
        sys.argv = case.split() if case.split()[0] in experiments else ["fontgan", *case.split()]
        start = sum(os.times()[:4])
        with redirect_stderr(io.StringIO()) as stderr:
            try:
                command.run(experiments.get(sys.argv[0], app))
            except SystemExit as end:
                results[case] = end.code, stderr.getvalue(), sum(os.times()[:4]) - start, "keras" in sys.modules
    print(json.dumps(results))


if __name__ == "__main__":
    if "--capped" in sys.argv:
        _run_capped()
    else:
        with tempfile.TemporaryDirectory() as scratch:
            for name, (status, message, seconds, _) in outcomes(scratch).items():
                print(f"{seconds:4.1f} CPU-s, exit {status}: {name}\n    {message.strip()}")
