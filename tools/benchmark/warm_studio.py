"""The studio, as a process of its own, and a visitor who asks for the page as often as its script does."""

import re
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import httpx2

from benchmark.inputs import made
from benchmark.running import Result, peak_gb

_PAUSE = 0.15


def studio_start() -> Result:
    return _visit(drop=False)


def studio_drop() -> Result:
    return _visit(drop=True)


def _visit(drop: bool) -> Result:
    """CPU time and memory are those of the whole process, with its start."""
    _first_start()
    photo = next(made("notes-1").iterdir()).read_bytes()
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    with _studio() as client:
        preview = _preview(client)
        if drop:
            started = time.perf_counter()
            client.post("/uploads/samples", files={"files": ("notes.jpg", photo)}).raise_for_status()
            assert _preview(client) != preview
        seconds = time.perf_counter() - started
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    processor = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return {"seconds": round(seconds, 3), "cpu_seconds": round(processor, 3), "peak_gb": peak_gb(after), "count": 1}


@cache
def _first_start() -> None:
    with _studio() as client:
        _preview(client)


@contextmanager
def _studio() -> Iterator[httpx2.Client]:
    command = [sys.executable, "-m", "fontgan_tf.cli", "studio", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            with httpx2.Client(base_url=process.stdout.readline().split()[-1], trust_env=False, timeout=120) as client:
                yield client
        finally:
            process.send_signal(signal.SIGINT)


def _preview(client: httpx2.Client) -> str:
    """The address of the preview's font, once the studio has nothing left to do."""
    while 'data-busy="true"' in (page := client.get("/").text):
        time.sleep(_PAUSE)
    return re.findall(r'font-family: Preview; src: url\("(.*?)"\)', page)[0]
