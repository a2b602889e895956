"""A typeface, read from one font file or many and drawn by the glyph input convention."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np

from fontgan_tf.errors import FontganError
from fontgan_tf.files import ASSETS, PathLike
from fontgan_tf.fonts.collection import face_index, split_choice
from fontgan_tf.fonts.font_file import FontFile
from fontgan_tf.ink.glyph_frame import SIZE, Box, Frame

FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")
KAI_FILE = ASSETS / "fonts" / "gkai00mp.ttf"
WIDER_KAI_FILE = ASSETS / "fonts" / "ukai-supplement.ttf"
HANZI = re.compile("[\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002f7ff\U00030000-\U0003ffff]")

NO_NOTICE = "It carries no notice; its owner's terms apply."

_FITTING_SAMPLE = 400
# Variants of one character may share a shape. A shape that this many hanzi share stands in for missing ones.
_PLACEHOLDER_USES = 6


@cache
def commonest_hanzi() -> str:
    """The 3,000 commonest characters of GB2312, commonest first."""
    return (ASSETS / "data" / "common3000.txt").read_text("utf-8").strip()


def font_files(folder: Path, nested: bool = False) -> list[Path]:
    """The font files in a folder, and if `nested` in its subfolders, by name and without hidden ones."""
    paths = (path for path in folder.glob("**/*" if nested else "*") if path.suffix.lower() in FONT_SUFFIXES)
    visible = (path for path in paths if not any(part.startswith(".") for part in path.relative_to(folder).parts))
    return sorted((path for path in visible if not path.is_dir()), key=Path.as_posix)


class Face:
    """A face in a TTF, OTF, TTC, WOFF or WOFF2 file, or a web font split over a list or folder of such files.

    A face of a TTC is chosen by `index`, or in the path, as `Fonts.ttc#2` or `Fonts.ttc#TC`. The default is its
    Simplified Chinese face. A `supplement` is a font file on the same em that has characters which the face lacks. It
    is opened when one is asked for, and has no say in the frame.

    Attributes:
        paths: the files.
        index: which face of a TTC.
        name: the full name in the name table.
        notice: the copyright, licence and licence address in the name table, one after the other.
        units_per_em: the size of the em in font units.
        restriction, read_only: what its embedding flags forbid, as in `FontFile`.
    """

    def __init__(
        self, source: PathLike | Sequence[PathLike], index: int | None = None, supplement: Path | None = None
    ) -> None:
        choice, self._supplement = None, supplement
        if isinstance(source, str | os.PathLike):
            path, choice = split_choice(source)
            self.paths = tuple(font_files(path) if path.is_dir() else [path])
        else:
            self.paths = tuple(map(Path, source))
        if not self.paths:
            raise FontganError(
                "{source}: holds no font file ({choices})", source=source, choices=", ".join(FONT_SUFFIXES)
            )
        self.index = face_index(self.paths[0], choice) if index is None else index
        files = [FontFile(path, self.index) for path in self.paths]
        self.restriction = next((file.restriction for file in files if file.restriction), None)
        self.read_only = any(file.read_only for file in files)
        self.name, self.notice, self.units_per_em = files[0].name, files[0].notice, files[0].units_per_em
        self._files = {character: file for file in reversed(files) for character in file.glyph_ids}

    @cached_property
    def characters(self) -> frozenset[str]:
        """The characters that the font maps. Some may have no ink: `drawn` and `render` tell which are really there."""
        return frozenset(self._files).union(self._supplementary)

    @cached_property
    def drawn_characters(self) -> frozenset[str]:
        """All the characters that have an outline of their own. Finding them reads every glyph."""
        return frozenset(self.drawn(self.characters))

    def copyright(self, characters: Iterable[str]) -> str:
        """A line with the face's name and copyright, and one for the supplement if it draws any of the characters."""
        used = set(map(self._file, self.drawn(characters))).difference(self._files.values())
        notices = {self.name: self.notice} | {file.name: file.notice for file in used}
        return "\n".join(f"{name}: {(notice or NO_NOTICE).splitlines()[0]}" for name, notice in notices.items())

    def path_of(self, character: str) -> Path:
        """The file that holds a character of the face."""
        return self._file(character).path

    def check_permission(self, use: str) -> None:
        """Refuses a `use`, such as "be completed", if the font's owner has forbidden making fonts from its outlines."""
        if self.restriction:
            raise FontganError(
                "{path}: cannot {use}, since its fsType says {restriction}",
                path=self.paths[0],
                use=use,
                restriction=self.restriction,
            )

    @cached_property
    def frame(self) -> Frame:
        """Takes the point (x, -y) in font units to the glyph's box.

        It is fitted on the 400 commonest hanzi that the face draws, or on its other characters if it draws none.
        """
        sample = self._sample or self.drawn(sorted(self._files)[:_FITTING_SAMPLE])
        boxes = [box for box in map(self._box, sample) if box]
        if not boxes:
            raise FontganError("{path}: the font has no outlines to draw", path=self.paths[0])
        return Frame.fit(boxes)

    def drawn(self, characters: Iterable[str]) -> str:
        """Those of the characters that have an outline of their own: not missing, empty or a placeholder box."""
        wanted = [
            each for each in characters if each in self._files or (not each.isspace() and each in self._supplementary)
        ]
        shapes = {character: self._shape(character) for character in wanted}
        uses = Counter(shape for character, shape in (self._sample_shapes | shapes).items() if HANZI.match(character))
        unusable = {shape for shape, count in uses.items() if count >= _PLACEHOLDER_USES} | self._shared_shapes
        unusable |= {hash(b"")} | {hash(file.shape(0)) for file in set(map(self._file, shapes))}
        return "".join(character for character in wanted if shapes[character] not in unusable)

    def render(self, characters: Iterable[str], size: int = SIZE) -> tuple[str, np.ndarray]:
        """The characters that the face really draws, in the order given, and their (N, size, size) uint8 ink."""
        drawn, zoom = self.drawn(characters), size / SIZE
        frame = Frame(self.frame.scale * zoom, self.frame.offset_x * zoom, self.frame.offset_y * zoom)
        pixels = np.zeros((len(drawn), size, size), np.uint8)
        for character, canvas in zip(drawn, pixels, strict=True):
            file = self._file(character)
            file.draw(file.glyph_ids[character], frame, canvas)
        inked = np.flatnonzero(pixels.any(axis=(1, 2)))
        if len(inked) == len(drawn):
            return drawn, pixels
        return "".join(drawn[number] for number in inked), pixels[inked]

    @cached_property
    def _supplementary(self) -> dict[str, FontFile]:
        files = [FontFile(self._supplement)] if self._supplement else []
        return {character: file for file in files for character in file.glyph_ids}

    def _file(self, character: str) -> FontFile:
        file = self._files.get(character)
        if file and (not self._supplement or character.isspace() or file.shape(file.glyph_ids[character])):
            return file
        return self._supplementary.get(character) or self._files[character]

    def _shape(self, character: str) -> int:
        file = self._file(character)
        return hash(file.shape(file.glyph_ids[character]))

    def _box(self, character: str) -> Box | None:
        file = self._file(character)
        return file.box(file.glyph_ids[character])

    @cached_property
    def _sample_shapes(self) -> dict[str, int]:
        """The shapes of the face's commonest hanzi that have ink."""
        mapped = (character for character in commonest_hanzi() if character in self._files)
        candidates = dict.fromkeys(chain(mapped, sorted(filter(HANZI.match, self._files))))
        return {
            character: self._shape(character) for character in islice(filter(self._box, candidates), _FITTING_SAMPLE)
        }

    @cached_property
    def _sample(self) -> str:
        return self.drawn(self._sample_shapes)

    @cached_property
    def _shared_shapes(self) -> set[int]:
        """The shapes of glyphs that the character map itself gives to many hanzi."""
        hanzi = ((file, file.glyph_ids[character]) for character, file in self._files.items() if HANZI.match(character))
        return {hash(file.shape(glyph)) for (file, glyph), uses in Counter(hanzi).items() if uses >= _PLACEHOLDER_USES}


@cache
def kai() -> Face:
    """The bundled content face, under the Arphic Public License.

    AR PL KaitiM GB covers GB2312. Its descendant AR PL UKai fills the gaps: Big5, HKSCS and many characters of names.

    >>> kai().drawn("永國喆〇😀")
    '永國喆〇'
    """
    return Face(KAI_FILE, supplement=WIDER_KAI_FILE)
