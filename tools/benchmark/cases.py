"""What is timed. A file name in a command is an input that `inputs` makes, unless it starts with `out`."""

from dataclasses import dataclass

import fontgan_tf

GB2312_HANZI = 6763


@dataclass(frozen=True)
class Cold:
    """Whole processes, from start to exit. Of several commands, the slowest counts.

    Attributes:
        commands: `fontgan` and its arguments, `-m` and a module, or Python code.
        count, unit: How much work it is.
        status: The exit status that it must have.
        repeats: Of this many runs, the median counts.
    """

    title: str
    commands: tuple[str, ...]
    count: int = 1
    unit: str = ""
    status: int = 0
    repeats: int = 1


@dataclass(frozen=True)
class Warm:
    """A call that has been made before in its process. `module` has a function of the case's name that prepares it."""

    title: str
    module: str
    unit: str = ""


_HELPED = ["", "font", "template", "write", "synth", "studio", "export font", "export handwriting"]
_HELPED += ["data fetch", "data build", "data bundle"]
_EXPERIMENTS = [f"-m fontgan_tf.experiments.{name}" for name in ("font_transfer", "handwriting")]
_REFUSED = (
    "fontgan font cut.jpg",
    "fontgan font --content-font cut.jpg",
    "fontgan write cut.jpg --text-file words-8.txt -o out.pdf",
    "fontgan write --weights cut.jpg --text-file words-8.txt -o out.pdf",
    "fontgan synth list-100.txt cut.jpg -o out",
    "fontgan export font out --run cut.jpg",
    *(f"{experiment} --run cut.jpg --out out-run" for experiment in _EXPERIMENTS),
)


def _font(title: str, options: str, count: int, repeats: int = 1) -> Cold:
    return Cold(f"`fontgan font`: {title}", (f"fontgan font {options} -o out.ttf",), count, "glyph", repeats=repeats)


def _write(count: int, repeats: int = 1) -> Cold:
    command = f"fontgan write --text-file words-{count}.txt -o out.pdf"
    return Cold(f"`fontgan write`: {count:,} words as PDF", (command,), count, "word", repeats=repeats)


def _api(title: str, code: str, count: int = 1, unit: str = "") -> Cold:
    names = ", ".join(name for name in dir(fontgan_tf) if name in code)
    return Cold(f"API: {title}", (f"from fontgan_tf import {names}; {code}",), count, unit, repeats=3)


def _serving(model: str, call: str) -> str:
    return f"import numpy as np, tensorflow as tf; model = tf.saved_model.load('{model}'); model.{call}"


TENSORFLOW_IMPORT = Cold("importing TensorFlow", ("import fontgan_tf, tensorflow",))

CASES: dict[str, Cold | Warm] = {
    "help": Cold(
        "`--help`, the slowest of all commands",
        tuple(f"{command} --help" for command in [*(f"fontgan {name}" for name in _HELPED), *_EXPERIMENTS]),
    ),
    "refusal": Cold(f"refusing a damaged file, the slowest of {len(_REFUSED)} commands", _REFUSED, status=2),
    "template": Cold("`fontgan template`: 6 pages", ("fontgan template --pages 6 -o out.pdf",)),
    "photo-template": _api("a 12 MP photo of the template to samples", "read_samples('template.jpg')"),
    "photo-characters": _api("a 12 MP photo of 88 characters to samples", "read_samples('characters.jpg')"),
    "photo-lines": _api("a 12 MP photo of 22 lines to references", "Hand.from_samples('lines.jpg').references"),
    "samples-100": _api("100 pictures to samples", "read_samples('samples-100')", 100, "sample"),
    "samples-1000": _api("1,000 pictures to samples", "read_samples('samples-1000')", 1000, "sample"),
    "font-20": _font("20 hanzi from 8 samples", "samples-8 --chars hanzi-20.txt", 20, repeats=3),
    "font-676": _font("676 hanzi from 8 samples", "samples-8 --chars hanzi-676.txt", 676),
    "font-gb2312": _font("GB2312 from 8 samples", "samples-8", GB2312_HANZI),
    "font-tuned": Cold(
        "`fontgan font`: tuning on 200 samples, and 20 hanzi",
        ("fontgan font samples-200 --tune --chars hanzi-20.txt -o out.ttf",),
    ),
    "preview-cold": _api(
        "a preview of 20 hanzi from 8 samples",
        "FontStyle.from_samples(read_samples('samples-8')).draw(open('hanzi-20.txt', encoding='utf-8').read())",
        20,
        "glyph",
    ),
    "preview-1": Warm("API: 1 hanzi from 1 sample", "warm_fonts", "glyph"),
    "preview-20": Warm("API: a preview of 20 hanzi", "warm_fonts", "glyph"),
    "font-warm": Warm("API: 300 hanzi as TTF", "warm_fonts", "glyph"),
    "tracing-ttf": Warm("API: tracing 300 drawn hanzi, and a TTF", "warm_fonts", "glyph"),
    "tracing-otf": Warm("API: the same as OTF", "warm_fonts", "glyph"),
    "tracing-woff2": Warm("API: the same as WOFF2", "warm_fonts", "glyph"),
    "write-8": _write(8, repeats=3),
    "write-250": _write(250),
    "write-2500": _write(2500),
    "line-cold": _api("8 words as PNG", "PageWriter().write(open('words-8.txt').read(), 'out.png')", 8, "word"),
    "line-warm": Warm("API: 8 words as PNG", "warm_pages", "word"),
    "page-png": Warm("API: 250 words as PNG", "warm_pages", "word"),
    "page-pdf": Warm("API: 250 words as PDF", "warm_pages", "word"),
    "page-svg": Warm("API: 250 words as SVG", "warm_pages", "word"),
    "page-widest": Warm("API: 250 words as PDF, in the widest built-in hand", "warm_pages", "word"),
    "pages-pdf": Warm("API: 2,500 words as PDF", "warm_pages", "word"),
    "synth": Cold(
        "`fontgan synth`: 100 words in 10 styles", ("fontgan synth list-100.txt --styles 10 -o out",), 1000, "word"
    ),
    "export-font": Cold("`fontgan export font`", ("fontgan export font font-model",)),
    "export-handwriting": Cold("`fontgan export handwriting`", ("fontgan export handwriting handwriting-model",)),
    "served-glyph-cold": Cold(
        "SavedModel: 1 glyph from 1 reference",
        (_serving("font-model", "transfer(*np.ones((2, 1, 128, 128, 1), 'f'))"),),
    ),
    "served-word-cold": Cold(
        "SavedModel: 1 word", (_serving("handwriting-model", "write(['word'], np.ones((4, 64, 256), 'B'))"),)
    ),
    "served-glyph": Warm("SavedModel: 1 glyph from 1 reference", "warm_served", "glyph"),
    "served-glyphs": Warm("SavedModel: 32 glyphs from 8 references", "warm_served", "glyph"),
    "served-word": Warm("SavedModel: 1 word", "warm_served", "word"),
    "served-words": Warm("SavedModel: 250 words in lines", "warm_served", "word"),
    "train-font": Warm("`quick` training of the font model", "warm_training", "step"),
    "train-handwriting": Warm("`quick` training of the handwriting model", "warm_training", "step"),
}
