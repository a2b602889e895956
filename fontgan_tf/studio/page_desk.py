"""What the user has chosen on the pages tab, and the calls to the API that follow from it."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from fontgan_tf import FontganError, Hand, Page, PageSetup, PageWriter
from fontgan_tf.progress import Progress
from fontgan_tf.studio.jobs import Job
from fontgan_tf.studio.workspace import Workspace, without_folder

MINE = "mine"
PREVIEWED_CHARACTERS, SHOWN_PAGES = 400, 8
_THUMBNAIL = (600, 600)


@dataclass(frozen=True)
class Letter:
    """A text, and how it is to be written."""

    hand: str
    text: str
    setup: PageSetup
    seed: int = 0


@dataclass(frozen=True)
class WrittenPages:
    file: Path
    count: int
    pictures: list[Path]
    unwritable: str


class PageDesk:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.job: Job | None = None
        self.hand: Hand | None = None
        self.left_out: set[int] = set()
        self._writers: dict[str, PageWriter] = {}

    def add(self, uploads: list[str], text: str = "") -> list[str]:
        """Reads a hand in place of the last, and tells what could not be used. A hand needs no text."""
        with self.workspace.dropped(uploads) as folder:
            self.hand, self.left_out = Hand.from_samples(folder), set()
        self._writers.pop(MINE, None)
        return [without_folder(message, folder) for message in self.hand.rejected]

    @property
    def words(self) -> list[np.ndarray]:
        return self.hand.words if self.hand else []

    def toggle(self, index: int) -> None:
        """Leaves a word out, or takes it back."""
        self.left_out ^= {index} & set(range(len(self.words)))
        self._writers.pop(MINE, None)

    def clear(self) -> None:
        self.hand, self.left_out = None, set()

    @property
    def style_names(self) -> list[str]:
        return [MINE] * (len(self.words) > len(self.left_out)) + Hand.built_in_names()

    def preview(self, letter: Letter) -> Image.Image:
        """The first page, as far as the start of the text."""
        pages = self._writer(letter.hand).pages(letter.text[:PREVIEWED_CHARACTERS], letter.setup, letter.seed)
        return next(pages).image()

    def write(self, letter: Letter, format: str, progress: Progress) -> WrittenPages:
        """Writes the whole text as one file: a ZIP, if the format takes a file for each page."""
        pictures: list[Path] = []
        with self.workspace.new_output() as folder:

            def keep_picture(page: Page) -> None:
                if len(pictures) < SHOWN_PAGES:
                    pictures.append(folder / f"shown-{len(pictures) + 1}.png")
                    picture = page.image().convert("RGB")
                    picture.thumbnail(_THUMBNAIL)
                    picture.save(pictures[-1])

            file, writer = folder / f"page.{format}", self._writer(letter.hand)
            written = writer.write(letter.text, file, letter.setup, letter.seed, progress, keep_picture)
            if len(written.files) > 1:
                file = folder / "pages.zip"
                with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                    for page in written.files:
                        archive.write(page, page.name)
                        page.unlink()
        return WrittenPages(file, written.pages, pictures, " ".join(written.unwritable))

    def warm_up(self, progress: Progress) -> None:
        progress("Loading", 0, 1)
        self.preview(Letter(Hand.built_in_names()[0], "Warming up", PageSetup()))

    def _writer(self, name: str) -> PageWriter:
        if name == MINE and not self.hand:
            raise FontganError("there are no samples yet")
        if name not in self._writers:
            hand = self.hand.without(self.left_out) if self.hand and name == MINE else Hand.built_in(name)
            self._writers[name] = PageWriter(hand)
        return self._writers[name]
