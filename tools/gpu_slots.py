"""Sharing one GPU: several experiments load and compile side by side, and then train one at a time.

As a script it runs the experiment that it is given, which trains only in the slot that its parent grants.
"""

import os
import runpy
import select
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any

from fontgan_tf.progress import Progress
from fontgan_tf.runtime.quiet import quietly

_VARIABLE = "FONTGAN_SLOT"
_COMPILING_STEPS = 3  # Every preset has taken each kind of step by then.


class Slot:
    """An experiment in a process of its own, which waits after compiling until it is told to go on."""

    def __init__(self, arguments: Sequence[str], variables: Mapping[str, str]) -> None:
        """`arguments` are those of Python: -m, the experiment, and its options."""
        self._line, other = socket.socketpair()
        self._compiled = False
        with other:
            environment = {**os.environ, **variables, _VARIABLE: str(other.fileno())}
            command = [sys.executable, __file__, *arguments[1:]]
            self.process = subprocess.Popen(command, env=environment, pass_fds=[other.fileno()])

    def compiled_within(self, seconds: float) -> bool:
        """Waits until the process has compiled, or has ended."""
        if not self._compiled and select.select([self._line], [], [], max(seconds, 0))[0]:
            self._line.recv(1)
            self._compiled = True
        return self._compiled

    def take(self, seconds: float) -> bool:
        """Lets it train, and returns after its last step, while it is still saving. False if it had to be killed."""
        end = time.monotonic() + seconds
        with self._line:
            if self.compiled_within(seconds):
                with suppress(ConnectionError):
                    self._line.sendall(b".")
                if select.select([self._line], [], [], max(end - time.monotonic(), 0))[0]:
                    return True
            self.process.kill()
            return False


def train_in_slot(
    train: Callable[..., Path], line: socket.socket, recipe: Any, folder: Path, *, progress: Progress, **options: Any
) -> Path:
    """`train`, which waits on `line` once it has compiled, and closes it after its last step."""
    recipe, steps = replace(recipe, make_objective=cache(recipe.make_objective)), count()

    def after_step(stage: str, done: float, total: float) -> None:
        step = next(steps)
        if done == total:
            line.close()
        elif step == 0 and recipe.sheet:
            recipe.sheet(recipe.make_objective().generator)  # which compiles too
        elif step == _COMPILING_STEPS:
            line.sendall(b".")
            if not line.recv(1):
                raise SystemExit("the process that grants the slots has ended")
        progress(stage, done, total)

    return train(recipe, folder, progress=after_step, **options)


if __name__ == "__main__":
    with quietly():
        from fontgan_tf.training import loop

    loop.train = partial(train_in_slot, loop.train, socket.socket(fileno=int(os.environ.pop(_VARIABLE))))
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
