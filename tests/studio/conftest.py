"""`fontgan studio` in a process of its own, and a browser to visit it."""

import os
import select
import shutil
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 180
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome", "chrome"])), None)


@pytest.fixture(scope="module")
def bystander():
    """A port that stands for the rest of the world: nothing may connect to it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        assert not select.select([listener], [], [], 0)[0]


@pytest.fixture(scope="module")
def studio(tmp_path_factory, bystander):
    """It runs in an environment that asks Gradio to open up, and must end on Ctrl-C in silence, with its files gone."""
    folder = tmp_path_factory.mktemp("studio")
    home, temporary, errors = folder / "home", folder / "temporary", folder / "errors.txt"
    for each in home, temporary:
        each.mkdir()
        (each / "private.txt").write_text("private words")
    environment = os.environ | {
        "TMPDIR": str(temporary),
        "GRADIO_SERVER_NAME": "0.0.0.0",
        "GRADIO_SHARE": "True",
        "GRADIO_ANALYTICS_ENABLED": "True",
        "GRADIO_ALLOWED_PATHS": str(folder),
        "GRADIO_TEMP_DIR": str(folder),
        "GRADIO_ROOT_PATH": bystander,
        "GRADIO_VIBE_MODE": "1",
        "FASTAPI_OTEL_AUTO_CONFIGURE": "true",
        "OTEL_EXPORTER_OTLP_ENDPOINT": bystander,
        # Whatever Python would send to the internet arrives at the bystander instead.
        **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"], bystander),
    }
    command = [sys.executable, "-m", "fontgan_tf.cli", "studio", "--port", "0", "--no-browser"]
    options = {"cwd": home, "env": environment, "stdout": subprocess.PIPE, "text": True}
    with errors.open("w") as stderr, subprocess.Popen(command, stderr=stderr, **options) as process:
        try:
            greeting = process.stdout.readline()
            assert greeting.startswith("The studio is at http://127.0.0.1:"), errors.read_text()
            address = greeting.split()[-1].removesuffix("/")
            (workspace,) = temporary.glob("fontgan-studio-*")
            with httpx.Client(base_url=address, trust_env=False, timeout=PATIENCE) as client:
                places = {"address": address, "port": client.base_url.port, "home": home, "workspace": workspace}
                yield SimpleNamespace(process=process, client=client, **places)
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
    assert [path.name for each in (home, temporary) for path in each.iterdir()] == ["private.txt"] * 2
    assert "Traceback" not in errors.read_text()


@pytest.fixture
def page(studio):
    """A page in a Chinese browser. It must ask for nothing beyond the studio, and nothing it asks for may fail."""
    if CHROMIUM is None:
        pytest.skip("no Chromium or Chrome on PATH")
    foreign, faults = [], []

    def abort(route):
        foreign.append(route.request.url)
        route.abort()

    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])
        context = browser.new_context(locale="zh-CN", viewport={"width": 1366, "height": 768})
        context.set_default_timeout(1000 * PATIENCE)
        context.route(lambda url: not url.startswith(f"{studio.address}/"), abort)
        # What the page's policy blocks never becomes a request, so it is recorded too.
        context.expose_function("blocked", lambda url: foreign.append(url))
        context.add_init_script("addEventListener('securitypolicyviolation', (event) => blocked(event.blockedURI))")
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("response", lambda response: response.status >= 400 and faults.append(response.url))
        yield context.new_page()
        browser.close()
    assert foreign == [] and faults == []
