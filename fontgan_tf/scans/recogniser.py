"""RapidOCR's two networks, for hanzi and Latin alike: one finds lines of writing, and one reads them.

Their ONNX files come inside the `rapidocr` package, and are run directly, since importing it takes longer than reading
a page. Each is loaded when first used. Nothing is downloaded or reported.
"""

import importlib.util
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np

RECOGNISER, DETECTOR = "PP-OCRv6_rec_small", "PP-OCRv6_det_small"
HEIGHT = 48
"""Every picture is read at this height."""
FRAME = 8
"""The recogniser answers once for every so many columns of that picture."""
BLANK = 0
"""The class of a frame in which no new character shows."""

_NARROWEST, _WIDEST = 16, 4000
_BATCH = 8
_DETECTOR_STEP = 32


@dataclass(frozen=True, eq=False)
class Recognition:
    """What the recogniser makes of one picture of a character, word or line.

    Attributes:
        probabilities: (frames, classes) float32, from left to right. The classes are those of `alphabet()`. A frame
            takes 75 kB, so keep what you need of it and not the whole.
        width: the picture's, in its own pixels, which the frames share equally.
    """

    probabilities: np.ndarray
    width: int

    @cached_property
    def _peaks(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each character read: its class, its surest frame, and the middle of its frames."""
        best = self.probabilities.argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        runs = np.stack([starts, np.append(starts[1:], len(best))], axis=1)[best[starts] != BLANK]
        surest = [start + self.probabilities[start:end, best[start]].argmax() for start, end in runs]
        return best[runs[:, 0]], np.array(surest, int), runs.mean(axis=1)

    @property
    def text(self) -> str:
        """The likeliest reading, with any spaces."""
        return "".join(alphabet()[index] for index in self._peaks[0])

    @property
    def confidences(self) -> np.ndarray:
        """The probability of each character of `text`."""
        return self.probabilities[self.frames, self._peaks[0]]

    @property
    def frames(self) -> np.ndarray:
        """The frame in which each character of `text` shows most surely."""
        return self._peaks[1]

    @property
    def centres(self) -> np.ndarray:
        """About where each character of `text` lies, in the picture's columns."""
        return self._peaks[2] * self.width / len(self.probabilities)

    def of(self, characters: str) -> np.ndarray:
        """(frames, characters): the probability of each in each frame; 0 for one that the recogniser does not know."""
        classes = np.array([_classes().get(character, -1) for character in characters], int)
        return self.probabilities[:, classes] * (classes >= 0)


def recognise(inks: Iterable[np.ndarray]) -> Iterator[Recognition]:
    """Reads pictures of a character, a word or a level line. Neighbours of one shape are read together, for speed.

    Args:
        inks: uint8, ink 255 on paper 0, of any size. The writing should fill about three quarters of the height.

    >>> from fontgan_tf.fonts.face import kai
    >>> [found.text for found in recognise([np.hstack(kai().render("春眠不觉晓")[1])])]
    ['春眠不觉晓']
    """
    for (height, width), same in groupby(inks, np.shape):
        size = int(np.clip(round(width * HEIGHT / height), _NARROWEST, _WIDEST)), HEIGHT
        method = cv2.INTER_AREA if height > HEIGHT else cv2.INTER_CUBIC
        while batch := [cv2.resize(ink, size, interpolation=method) for ink in islice(same, _BATCH)]:
            yield from (Recognition(frames, width) for frames in _run(RECOGNISER, np.stack(batch)))


def text_map(ink: np.ndarray, side: int) -> np.ndarray:
    """For each place in a page of ink, the probability that it lies along the middle of a line or column of writing.

    Args:
        ink: uint8, ink 255 on paper 0.
        side: about how long the longer side of the map is. Time and memory grow with its square.
    """
    steps = np.rint(np.multiply(ink.shape[::-1], side / max(ink.shape) / _DETECTOR_STEP)).clip(1).astype(int)
    method = cv2.INTER_AREA if max(ink.shape) > side else cv2.INTER_LINEAR
    return _run(DETECTOR, cv2.resize(ink, (steps * _DETECTOR_STEP).tolist(), interpolation=method)[None])[0, 0]


@cache
def alphabet() -> tuple[str, ...]:
    """The character of each class, and "" for `BLANK`."""
    return ("", *_session(RECOGNISER).get_modelmeta().custom_metadata_map["character"].splitlines(), " ")


def knows(character: str) -> bool:
    """Whether the recogniser can ever read this character."""
    return character in _classes()


@cache
def _classes() -> dict[str, int]:
    return {character: index for index, character in enumerate(alphabet())}


def _run(model: str, inks: np.ndarray) -> np.ndarray:
    on_paper = np.repeat(1 - inks[:, None].astype(np.float32) / 127.5, 3, axis=1)
    return _session(model).run(None, {"x": on_paper})[0]


@cache
def _session(model: str) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Left to itself, it starts a thread for every core of the machine, whichever of them this process may use.
    options.intra_op_num_threads = min(cv2.getNumberOfCPUs(), 4)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # It would keep a plan, and its memory, for every width of line.
    options.enable_cpu_mem_arena = model == RECOGNISER  # The detector's would hold 250 MB to the end.
    package = importlib.util.find_spec("rapidocr")
    assert package and package.origin
    file = Path(package.origin).parent / "models" / f"{model}.onnx"
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
