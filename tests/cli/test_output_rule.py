"""A command replaces or deletes only what it wrote itself, or the file that -o names, and never an input.

The commands, and all their reading of text and writing, are real. Reading pictures and drawing are stood in for.
"""

import json
import os
import random
import shutil
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import keras
import pytest
import typer
from PIL import Image

from fontgan_tf import FontganError, FontStyle, Hand, MadeFont, Page, PageSetup, PageWriter, Samples, export_handwriting
from fontgan_tf.cli.main import app
from fontgan_tf.experiments import record
from fontgan_tf.experiments.report import Figure, write_report
from fontgan_tf.files import atomic_folder
from fontgan_tf.files.provenance import RECORD, record_text
from fontgan_tf.font_maker.style_file import FONT_STYLE
from fontgan_tf.fonts.face import KAI_FILE, Face, kai
from fontgan_tf.fonts.glyph import STANDARD_EM
from fontgan_tf.pages.latin.hand import LatinHand
from fontgan_tf.runtime.export import export_model
from fontgan_tf.scans.sample_files import sample_files

INK = kai().render("永")[1]
GLYPH = STANDARD_EM.trace(INK, 0.2, 3)[0]
PAGE = Page(INK[0, :9, :9], [], PageSetup("a5", dpi=72))
WORDS = [INK[0, 32:96]]
STYLE = SimpleNamespace(save=lambda path: FONT_STYLE.write(path, {}, {}))
TEXT = "永 one\ftwo\fthree\nfour"
COMMANDS = typer.main.get_command(app)


@pytest.fixture(autouse=True)
def quick_commands_in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    for name, stand_in in {
        "font_maker.sources.read_samples": lambda *_: Samples(INK, [None], ["a"]),
        "font_maker.job.make_font": lambda style, characters, **_: MadeFont({characters[0]: GLYPH}),
        "scans.script.script_of": lambda paths: "latin",
        "pages.latin.hand.LatinHand.from_samples": lambda *paths, **_: LatinHand(WORDS, files=sample_files(paths)),
        "pages.synthesis._images": lambda _, __, styles, *___: ((n, 0, INK[0]) for n in range(styles)),
        "experiments.record.one_core_for_each_operation": lambda branches: None,
    }.items():
        monkeypatch.setattr(f"fontgan_tf.{name}", stand_in)
    monkeypatch.setattr(FontStyle, "from_samples", lambda *_, **__: STYLE)
    monkeypatch.setattr(PageWriter, "_pages", lambda self, document, *_: [PAGE] * len(document.text.split("\f")))
    monkeypatch.setattr(Hand, "sheet", lambda self: Image.fromarray(INK[0]))


def fontgan(line):
    COMMANDS.main(line.split(" "), standalone_mode=False)


def export(folder):
    export_model(keras.Layer(), {"run": (lambda x: {"y": x}, {"x": ((1,), "float32")})}, folder)


def experiment(out, preset=None):
    with record.output_folder("trial", Path(out), preset, None) as folder:
        (folder / "config.json").write_text(json.dumps({"experiment": "trial"}))
        record.write_metrics(folder, {})
        write_report(folder, "A trial", [Figure("one", Image.fromarray(INK[0]), "")])
        export(folder / "saved_model")


def put(*names, text=TEXT):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def contents():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(message, job, *arguments):
    before = contents()
    with pytest.raises(FontganError, match=message):
        job(*arguments)
    assert contents() == before


NAMES = [
    *("a.png", "a-2.png", "a-3.png", "a-4.png", "a.svg", "a-2.svg", "a.pdf", "a.ttf", "a.txt", "a.style"),
    *("a.samples.png", "a.2.samples.png", "a.specimen.html", "a.references.png"),
    *(
        "a/a.png",
        "a/a-2.png",
        "a/a.txt",
        "a/a.style",
        "a/.git/HEAD",
        f"a/{RECORD}",
        "a/uni6C38.png",
        "a/FONT-NOTICE.txt",
    ),
    *(
        "a/metadata.csv",
        "a/0000/000000.png",
        "a/0001/000000.png",
        "a/0001/a.txt",
        "a/saved_model.pb",
        "a/variables/a.txt",
    ),
    *("a/metrics.json", "a/report.html", "a/figures/one.png", "a/figures/a.png", "a/saved_model/a.txt"),
]
FOLDERS = ["a", "a", "a", ".", "a/0001", "link"]


def random_job(kind, rng):
    """A job to run, the file that its -o names, and its inputs."""
    there = [name for name in NAMES if Path(name).is_file()]
    text, sample = (rng.choice(rng.choice([there or NAMES, ["../b.txt"]])) for _ in range(2))
    sample, folder = rng.choice([sample, sample, sample, "a"]), rng.choice(FOLDERS)
    if kind == "font":
        output, style = rng.choice(["a.ttf", "a/a.ttf", folder]), rng.choice([*NAMES, *["a.style", "a/a.style"] * 12])
        line = f"font {sample} --chars {text} -o {output} --save-style {style}"
    elif kind == "write":
        output = rng.choice(["a.png", "a.png", "a-2.png", "a.svg", "a.pdf", "a/a.png"])
        source = rng.choice([f"--text-file {text}", "--text one", "--text 1\f2\f3\f4"])
        line, text = f"write {sample} {source} -o {output}", text if "file" in source else sample
    elif kind == "synth":
        line, output = f"synth {text} {sample} -o {folder} --styles {rng.randint(1, 2)}", folder
    else:
        return lambda: (export if kind == "export" else experiment)(folder), folder, []
    return lambda: fontgan(line), output, [text, sample]


@pytest.mark.parametrize(
    ("kind", "scenes"), [("font", 12), ("write", 12), ("synth", 12), ("export", 5), ("experiment", 5)]
)
def test_every_byte_that_a_command_did_not_write_survives_it(monkeypatch, tmp_path, kind, scenes):
    outcomes = set()
    for seed in range(scenes):
        put(tmp_path / str(seed) / "b.txt")
        (tmp_path / str(seed) / "here").mkdir()
        monkeypatch.chdir(tmp_path / str(seed) / "here")
        Path("link").symlink_to("a")
        rng, users = random.Random(f"{kind} {seed}"), set()
        for turn in range(6):
            # The user makes or edits files, or links to one. Half the scenes begin with an empty folder.
            choices = rng.choice([NAMES, [name for name in NAMES if Path(name).exists()] or NAMES])
            for name in rng.choices(choices, k=rng.randint(0, 3) if turn or seed % 2 else 0):
                with suppress(OSError):
                    if users and rng.random() < 0.2:
                        rng.choice([os.symlink, os.link])(rng.choice(sorted(users)), name)
                    else:
                        put(name, text=f"{TEXT} {turn}")
                    users.add(Path(name).resolve())

            job, output, inputs = random_job(kind, rng)
            read = {path.resolve() for name in inputs for path in [Path(name), *Path(name).rglob("[!.]*")]}
            # In a folder of samples, what fontgan wrote is its own to replace.
            read &= users | {Path(name).resolve() for name in inputs}
            kept = {path: path.read_bytes() for path in (users - {Path(output).resolve()}) | read if path.is_file()}
            try:
                job()
            except FontganError:
                outcomes.add("refused")
            else:
                outcomes.add("done")
                users &= kept.keys()
                if "a" not in inputs:
                    job()
            assert {path: path.is_file() and path.read_bytes() for path in kept} == kept, f"seed {seed}, turn {turn}"
            assert not list(Path("..").rglob(".partial-*"))
    assert outcomes == {"done", "refused"}


def test_someone_elses_saved_model_is_refused_and_our_own_keeps_what_was_added():
    put("theirs/saved_model.pb", "theirs/README.md", "theirs/.git/HEAD")
    refused("holds other files", export, "theirs")
    export("ours")
    put("ours/README.md", "ours/variables/notes.txt")
    export("ours")
    assert {"ours/README.md", "ours/variables/notes.txt", "ours/saved_model.pb"} <= contents().keys()


def test_an_exported_hand_carries_its_terms(monkeypatch):
    signatures = {"run": (lambda x: {"y": x}, {"x": ((1,), "float32")})}
    monkeypatch.setattr("fontgan_tf.handwriting.export.load_model", lambda *_: (keras.Layer(), {}))
    monkeypatch.setattr("fontgan_tf.handwriting.export._word_signatures", lambda *_: signatures)
    export_handwriting("hand")
    assert "non-commercial research only" in Path("hand/NOTICE.txt").read_text().lower()


def test_a_folder_of_glyphs_keeps_samples_notes_and_a_style_and_loses_its_stale_glyphs():
    fontgan("font -o glyphs --chars 永 --save-style glyphs/first.style")
    put("glyphs/mine/1.png", "glyphs/notes.txt")
    fontgan("font glyphs/mine -o glyphs --chars 和 --save-style glyphs/my.style")
    added = {"mine", "notes.txt", "first.style", "my.style"}
    assert {path.name for path in Path("glyphs").iterdir()} == {*added, "uni548C.png", "FONT-NOTICE.txt", RECORD}
    refused("uni548C.png: is an input too", fontgan, "font glyphs/uni548C.png -o glyphs --chars 永")
    put("glyphs/uni548C.png")
    refused("uni548C.png: would be overwritten", fontgan, "font -o glyphs --chars 永")


def test_synth_keeps_the_word_list_and_the_current_folder():
    put("../words.txt")
    fontgan("synth ../words.txt -o . --styles 2")
    put("words.txt", "train.py")
    fontgan("synth words.txt -o . --styles 1")
    assert contents().keys() == {
        "words.txt",
        "train.py",
        "metadata.csv",
        "fontgan-synth.json",
        "0000/000000.png",
        RECORD,
    }
    assert not Path("0001").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("write page-2.png --text-file names.txt -o page.png", "page-2.png: is an input too"),
        ("write scans --text a -o scans/letter.png", "letter.png: is an input too"),
        ("write --text-file names.txt -o page.png", "page-2.png: would be overwritten"),
        ("write --text-file page-2.png -o page-2.png", "is an input too"),
        ("font --chars names.txt --save-style names.txt", "names.txt: is an input too"),
        ("font --chars 永 --save-style names.txt", "names.txt: is not a saved style"),
        ("font --chars 永 -o same.ttf --save-style same.ttf", "another output of this command"),
        ("font --chars 永 -o locked.ttf", "locked.ttf: cannot write it: it is read-only"),
        ("data bundle --iam scans -o scans/letter.png", "letter.png: is an input too"),
    ],
)
def test_what_would_lose_a_file_is_refused(line, message):
    put("page-2.png", "scans/letter.png", "names.txt", "locked.ttf")
    Path("locked.ttf").chmod(0o444)
    refused(message, fontgan, line)


def test_a_bundle_never_replaces_one_of_its_fonts():
    Path("fonts").mkdir()
    shutil.copy(KAI_FILE, "fonts/a.ttf")
    refused("a.ttf: is an input too", fontgan, "data bundle fonts -o fonts/a.ttf")


def test_from_python_a_page_never_replaces_its_sample():
    put("scan.png")
    refused("is an input too", PageWriter(Hand.from_samples("scan.png").without([])).write, "a", "scan.png")


def test_a_font_and_its_style_can_be_made_again_in_the_folder_of_samples():
    put("1.png")
    for _ in range(2):
        fontgan("font . -o My.ttf --chars 永 --save-style my.style")
    assert contents().keys() == {"1.png", "My.ttf", "My.samples.png", "My.specimen.html", "my.style"}


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_a_shorter_text_deletes_only_the_stale_pages_that_are_as_they_were_written(suffix):
    fontgan(f"write --text 1\f2\f3\f4\f5 -o a.{suffix}")
    fontgan(f"write --text another -o a-3.{suffix}")
    Path(f"a-4.{suffix}").write_bytes(Path(f"a-4.{suffix}").read_bytes().replace(b"a", b"b", 1))
    fontgan(f"write --text 1 -o a.{suffix}")
    assert contents().keys() == {f"a.{suffix}", f"a-3.{suffix}", f"a-4.{suffix}"}


def test_a_side_file_makes_way_for_the_users_own(capsys):
    put("My.specimen.html")
    for _ in range(2):
        fontgan("font -o My.ttf --chars 永")
    assert contents().keys() == {"My.ttf", "My.samples.png", "My.specimen.html", "My.2.specimen.html"}
    assert "My.specimen.html is left as it is" in capsys.readouterr().err
    Image.open("My.samples.png").verify()


@pytest.mark.parametrize(
    "line", ["write . --text 1\f2 -o a.png", "write . --text 1 -o a.pdf", "font . --chars 永 -o a"]
)
def test_earlier_output_among_the_samples_is_no_sample(line):
    put("1.png")
    for _ in range(2):
        fontgan(line)
    assert [file.name for file in Hand.from_samples(".").files] == ["1.png"]


def test_from_python_a_font_never_replaces_its_content_font():
    refused("is an input too", MadeFont({"永": GLYPH}, content=Face(shutil.copy(KAI_FILE, "a.ttf"))).save, "a.ttf")


def test_a_link_stays_and_its_target_is_written():
    put("elsewhere/real")
    Path("sheet.pdf").symlink_to("elsewhere/real")
    fontgan("template -o sheet.pdf")
    assert Path("sheet.pdf").is_symlink() and Path("elsewhere/real").read_bytes().startswith(b"%PDF")


def test_a_record_reaches_nothing_outside_its_folder():
    with atomic_folder("out", "marker") as partial:
        put(partial / "marker", "outside")
    checksum = json.loads(Path("out", RECORD).read_text())["files"]["marker"]
    Path("out/link").symlink_to("..")
    for name in "../outside", str(Path("outside").absolute()), "link/outside":
        Path("out", RECORD).write_text(record_text("marker", {name: checksum}))
        with suppress(FontganError), atomic_folder("out", "marker"):
            pass
        assert Path("outside").exists()


def test_a_folder_with_no_record_is_refused_unless_it_is_an_experiments():
    put("glyphs/FONT-NOTICE.txt", "glyphs/uni6C38.png", "set/fontgan-synth.json", "words.txt")
    refused("holds other files", fontgan, "font -o glyphs --chars 永")
    refused("holds other files", fontgan, "synth words.txt -o set")

    experiment("run")
    for path in list(Path("run").rglob(RECORD)):
        path.unlink()
    put("run/saved_model/README.md", "run/figures/mine.png")
    for _ in range(2):
        experiment("run")
    assert Path("run/saved_model/README.md").exists() and Path("run/figures/mine.png").exists()
    put("run/report.html")
    refused("report.html: would be overwritten", experiment, "run")


def test_training_does_not_start_among_the_users_sheets():
    put("mine/sheets/0000100.png")
    refused("its sheets is not from this experiment", experiment, "mine", "quick")
