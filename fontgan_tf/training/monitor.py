"""What a run shows of itself as it goes: its history, TensorBoard events and sample sheets."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image
from tensorboardX import SummaryWriter

from fontgan_tf.files import atomic_file


class Monitor:
    """Averages the steps' logs into `history`. Events after `step`, left by a run that was killed, are dropped."""

    def __init__(self, folder: Path, step: int, history: list[dict[str, float]]) -> None:
        self._folder, self._history = folder, history
        self._events = SummaryWriter(str((folder / "tensorboard").resolve()), purge_step=step + 1, flush_secs=10)
        self._pending: defaultdict[str, list[float]] = defaultdict(list)

    def add(self, log: Mapping[str, float]) -> None:
        for key, value in log.items():
            self._pending[key].append(value)

    def record(self, step: int) -> None:
        """Ends a stretch of steps."""
        if not self._pending:
            return
        means = {key: float(f"{np.mean(values):.5g}") for key, values in self._pending.items()}
        self._pending.clear()
        self._history.append({"step": step, **means})
        for key, mean in means.items():
            self._events.add_scalar(key, mean, step)

    def show(self, step: int, sheet: Image.Image) -> None:
        with atomic_file(self._folder / "sheets" / f"{step:07d}.png") as partial:
            sheet.save(partial)
        self._events.add_image("sheet", np.asarray(sheet.convert("RGB")), step, dataformats="HWC")

    def close(self) -> None:
        self._events.close()
