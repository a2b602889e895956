"""Taking turns on one device: several runs load and compile side by side, and then train one at a time."""

import os
import select
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

_VARIABLE = "FONTGAN_TURN"


class Turn:
    """A training command in a process of its own, which waits after compiling until it is told to go on."""

    def __init__(self, command: Sequence[str], variables: Mapping[str, str]) -> None:
        self._line, other = socket.socketpair()
        self._compiled = False
        with other:
            environment = {**os.environ, **variables, _VARIABLE: str(other.fileno())}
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


def takes_turns() -> bool:
    """Whether this process was started by `Turn`, and has not had its turn."""
    return _VARIABLE in os.environ


@contextmanager
def own_turn() -> Iterator[None]:
    """In a process started by `Turn`, holds the device for the block. In any other it does nothing."""
    if not takes_turns():
        yield
        return
    with socket.socket(fileno=int(os.environ.pop(_VARIABLE))) as line:
        line.sendall(b".")
        if not line.recv(1):
            raise SystemExit("the process that gives the turns has ended")
        yield
