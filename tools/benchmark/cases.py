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
        first: Whether it starts with no converted model. Otherwise a run that had to convert one is not counted.
    """

    title: str
    commands: tuple[str, ...]
    count: int = 1
    unit: str = ""
    status: int = 0
    repeats: int = 1
    first: bool = False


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


def _write(title: str, options: str, count: int = 1, unit: str = "", repeats: int = 1) -> Cold:
    return Cold(f"`fontgan write`: {title}", (f"fontgan write {options} -o out.pdf",), count, unit, repeats=repeats)


def _api(title: str, code: str, count: int = 1, unit: str = "", repeats: int = 3) -> Cold:
    names = ", ".join(name for name in dir(fontgan_tf) if name in code)
    return Cold(f"API: {title}", (f"from fontgan_tf import {names}; {code}",), count, unit, repeats=repeats)


CASES: dict[str, Cold | Warm] = {
    "help": Cold(
        "`--help`, the slowest of all commands",
        tuple(f"{command} --help" for command in [*(f"fontgan {name}" for name in _HELPED), *_EXPERIMENTS]),
    ),
    "refusal": Cold(f"refusing a damaged file, the slowest of {len(_REFUSED)} commands", _REFUSED, status=2),
    "template": Cold("`fontgan template`: 6 pages", ("fontgan template --pages 6 -o out.pdf",)),
    "first-font": Cold(
        "`fontgan font`, the first time ever: 20 hanzi", ("fontgan font --chars hanzi-20.txt -o out.ttf",), first=True
    ),
    "first-line": Cold(
        "`fontgan write`, the first time ever: 8 words",
        ("fontgan write --text-file words-8.txt -o out.pdf",),
        first=True,
    ),
    "photo-template": _api("a 12 MP photo of the template to samples", "read_samples('template.jpg')"),
    "photo-notes": _api("a 12 MP photo of 200 hanzi of notes to samples", "read_samples('notes-1')"),
    "photo-notebook": _api("ten such photos", "read_samples('notes-10')", 10, "page", repeats=1),
    "samples-100": _api("100 named pictures to samples", "read_samples('samples-100')", 100, "sample"),
    "samples-1000": _api("1,000 of them", "read_samples('samples-1000')", 1000, "sample", repeats=1),
    "font-20": _font("20 hanzi from 8 unlabelled samples", "unlabelled-8 --chars hanzi-20.txt", 20, repeats=3),
    "font-676": _font("676 hanzi from them", "unlabelled-8 --chars hanzi-676.txt", 676),
    "font-gb2312": _font("GB2312 from them", "unlabelled-8", GB2312_HANZI),
    "font-tuned": Cold(
        "`fontgan font`: tuning on 200 samples, and 20 hanzi",
        ("fontgan font samples-200 --tune --chars hanzi-20.txt -o out.ttf",),
        first=True,
    ),
    "strokes-20": _font("20 hanzi from the photo of notes", "notes-1 --chars hanzi-20.txt", 20, repeats=3),
    "strokes-gb2312": _font("GB2312 from it", "notes-1", GB2312_HANZI),
    "latin-font": Cold(
        "`fontgan font`: Latin, from a 12 MP photo of a template page",
        ("fontgan font latin.jpg --chars latin -o out.ttf",),
        repeats=3,
    ),
    "preview-cold": _api(
        "a preview of 20 hanzi from 8 unlabelled samples",
        "FontStyle.from_samples(read_samples('unlabelled-8')).draw(open('hanzi-20.txt', encoding='utf-8').read())",
        20,
        "glyph",
    ),
    "preview-1": Warm("API: 1 hanzi from 1 sample", "warm_fonts", "glyph"),
    "preview-20": Warm("API: a preview of 20 hanzi", "warm_fonts", "glyph"),
    "font-warm": Warm("API: 300 hanzi as TTF, by the network", "warm_fonts", "glyph"),
    "strokes-warm": Warm("API: the same from own strokes", "warm_fonts", "glyph"),
    "tracing-ttf": Warm("API: tracing 300 drawn hanzi, and a TTF", "warm_fonts", "glyph"),
    "tracing-otf": Warm("API: the same as OTF", "warm_fonts", "glyph"),
    "tracing-woff2": Warm("API: the same as WOFF2", "warm_fonts", "glyph"),
    "write-8": _write("8 words as PDF", "--text-file words-8.txt", 8, "word", repeats=3),
    "write-250": _write("250 words", "--text-file words-250.txt", 250, "word"),
    "write-2500": _write("2,500 words", "--text-file words-2500.txt", 2500, "word"),
    "write-fitted": _write("250 words in own letters, fitted to a 12 MP photo", "lines.jpg --text-file words-250.txt"),
    "write-notes": _write("500 hanzi from the photo of notes", "notes-1 --text-file essay-500.txt", 500, "hanzi"),
    "write-hanzi": _write("500 hanzi in a built-in hand", "--text-file essay-500.txt", 500, "hanzi"),
    "write-book": _write("20,000 hanzi", "--text-file essay-20000.txt", 20_000, "hanzi"),
    "line-cold": _api("8 words as PNG", "PageWriter().write(open('words-8.txt').read(), 'out.png')", 8, "word"),
    "line-warm": Warm("API: 8 words as PNG", "warm_pages", "word"),
    "page-png": Warm("API: 250 words as PNG", "warm_pages", "word"),
    "page-pdf": Warm("API: 250 words as PDF", "warm_pages", "word"),
    "page-svg": Warm("API: 250 words as SVG", "warm_pages", "word"),
    "page-widest": Warm("API: 250 words as PDF, in the widest built-in hand", "warm_pages", "word"),
    "pages-pdf": Warm("API: 2,500 words as PDF", "warm_pages", "word"),
    "hanzi-font": Warm("API: 500 hanzi as PNG, from a font file", "warm_pages", "hanzi"),
    "hanzi-strokes": Warm("API: the same from own strokes", "warm_pages", "hanzi"),
    "hanzi-svg": Warm("API: those as SVG", "warm_pages", "hanzi"),
    "hanzi-scanned": Warm("API: those as PDF, on squared paper with a scanned look", "warm_pages", "hanzi"),
    "studio-start": Warm("`fontgan studio`: from the command to the first preview", "warm_studio"),
    "studio-drop": Warm("the studio: from dropping the photo of notes to a preview in its hand", "warm_studio"),
    "synth": Cold(
        "`fontgan synth`: 100 words in 10 styles", ("fontgan synth list-100.txt --styles 10 -o out",), 1000, "word"
    ),
    "export-font": Cold("`fontgan export font`", ("fontgan export font font-model",)),
    "export-handwriting": Cold("`fontgan export handwriting`", ("fontgan export handwriting handwriting-model",)),
    "served-glyph": Warm("SavedModel: 1 glyph from 1 reference", "warm_served", "glyph"),
    "served-glyphs": Warm("SavedModel: 32 glyphs from 8 references", "warm_served", "glyph"),
    "served-word": Warm("SavedModel: 1 word", "warm_served", "word"),
    "served-words": Warm("SavedModel: 250 words in lines", "warm_served", "word"),
    "train-font": Warm("`quick` training of the font model", "warm_training", "step"),
    "train-handwriting": Warm("`quick` training of the handwriting model", "warm_training", "step"),
}
