"""A simulated photo of notes, a studio inside the test's process, and `fontgan studio` in a process of its own."""

import io
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from scan_scenes import notes_page, photograph
from starlette.testclient import TestClient

from fontgan_tf.studio.app import create_app
from fontgan_tf.studio.session import Session
from fontgan_tf.studio.workspace import Workspace

PATIENCE = 180


@pytest.fixture(scope="session")
def notes(tmp_path_factory):
    """Three lines of simulated ballpoint on ruled paper, photographed on a desk."""
    lines, path = (
        ["今天早上下雨我们", "在家里看书中午去", "公园走了很长时间"],
        tmp_path_factory.mktemp("notes") / "笔记.jpg",
    )
    photograph(notes_page(lines), tilt=3, quality=80).save(path, quality=90)
    return SimpleNamespace(text="".join(lines), path=path, upload=(path.name, path.read_bytes()))


class Visitor:
    """Sends what the page's script sends, and reads the page that comes back."""

    def __init__(self, session):
        self.session = session
        self.client = TestClient(create_app(session, 7860), base_url="http://127.0.0.1:7860")

    def look(self, tab="font", lang="en"):
        """The page as it is now. Its preview is made only for `settled`, which saves time."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(self.session, "prepare", lambda tab: None)
            return self._page(tab, lang)

    def settled(self, tab="font", lang="en"):
        """The page once its preview and every job have ended."""
        while (page := self.wait()._page(tab, lang)).body["data-busy"] == "true":
            pass
        return page

    def wait(self):
        deadline = time.monotonic() + PATIENCE
        while self.session.busy:
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return self

    def act(self, action, target="", value="", lang="en"):
        """Returns the refusal, if there is one."""
        return self.client.post(f"/actions/{action}", params={"target": target, "lang": lang}, content=value).text

    def choose(self, **values):
        assert [self.act("choose", name, str(value)) for name, value in values.items()] == [""] * len(values)

    def click(self, button):
        return self.act(button["data-action"], button.get("data-target", ""))

    def upload(self, *files, use="samples", **query):
        """Each file is a name with bytes or a picture. Returns the refusal, if there is one."""
        parts = [("files", (name, data if isinstance(data, bytes) else _png(data))) for name, data in files]
        return self.client.post(f"/uploads/{use}", params=query, files=parts).text

    def make(self, tab="font"):
        """Presses the tab's big button, and returns the page once the job has ended."""
        assert self.click(self.wait().look(tab).select_one("button.large")) == ""
        return self.wait().look(tab)

    def download(self, page):
        response = self.client.get(page.select_one("a.download")["href"])
        assert response.status_code == 200
        return io.BytesIO(response.content)

    def labels(self):
        return [box["value"] for box in self.wait().look().select(".tiles input")]

    def _page(self, tab, lang):
        response = self.client.get("/", params={"tab": tab, "lang": lang})
        assert response.status_code == 200 and self.session.workspace.uploads.parent.name not in response.text
        return BeautifulSoup(response.text, "html.parser")


def _png(picture):
    picture.save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


@pytest.fixture
def visitor(tmp_path, caplog):
    """A visitor to a new studio, which must meet no fault of its own."""
    with closing(Session(Workspace(tmp_path))) as session:
        yield Visitor(session)
    assert [record for record in caplog.get_records("call") if record.name.startswith("fontgan_tf")] == []


class Command:
    """`fontgan studio`, for a user who has never run it. It must end on Ctrl-C in silence, with its files gone."""

    def __init__(self, folder):
        self.home, self.errors, self.port = folder / "home", folder / "errors.txt", 0
        self.home.mkdir()

    def start(self):
        command = [sys.executable, "-m", "fontgan_tf.cli", "studio", "--port", str(self.port), "--no-browser"]
        environment = os.environ | dict.fromkeys(["HOME", "TMPDIR"], str(self.home))
        with self.errors.open("a") as stderr:
            options = {"cwd": self.home, "env": environment, "stdout": subprocess.PIPE, "stderr": stderr, "text": True}
            self.process = subprocess.Popen(command, **options)
        greeting = self.process.stdout.readline()
        assert greeting.startswith("The studio is at http://127.0.0.1:"), self.errors.read_text()
        self.address = greeting.split()[-1]
        self.port = int(self.address.strip("/").rpartition(":")[2])

    def stop(self):
        with self.process:
            try:
                self.process.send_signal(signal.SIGINT)
                assert self.process.wait(PATIENCE) == 0
            finally:
                self.process.kill()
        assert not list(self.home.glob("fontgan-studio-*")) and "Traceback" not in self.errors.read_text()


@pytest.fixture
def command(tmp_path):
    command = Command(tmp_path)
    command.start()
    yield command
    command.stop()
