"""The command, and what its server refuses. Every request goes to a server that these tests started."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from fontgan_tf import FontganError
from fontgan_tf.studio.app import MAX_TEXT_BYTES
from fontgan_tf.studio.server import serve


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="reads Linux's table of sockets")
def test_it_listens_on_one_loopback_port(command):
    process = Path(f"/proc/{command.process.pid}")
    own = {file.resolve().name for file in (process / "fd").iterdir()}
    rows = [row.split() for table in process.glob("net/tcp*") for row in table.read_text().splitlines()[1:]]
    listening = [row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in own]
    assert listening == [f"0100007F:{command.port:04X}"]


@pytest.mark.parametrize("path", ["/static/studio.js", "/template.pdf?paper=letter&latin"])
def test_its_own_page_is_answered_under_a_policy_that_keeps_it_local(visitor, path):
    for host in "127.0.0.1:7860", "localhost:7860":
        response = visitor.client.get(path, headers={"Host": host, "Origin": f"http://{host}"})
        assert response.status_code == 200
        assert response.headers["Content-Security-Policy"].startswith("default-src 'self' data:; script-src 'self';")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "studio.example:7860"},
        {"Host": "127.0.0.1.example:7860"},
        {"Host": "127.0.0.1:1"},
        {"X-Forwarded-Host": "studio.example"},
        {"Origin": "http://studio.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_a_foreign_host_or_origin_is_turned_away(visitor, headers):
    assert visitor.client.get("/static/studio.js", headers=headers).status_code == 403
    assert visitor.client.post("/actions/invent", headers=headers).status_code == 403
    assert visitor.session.state.seeds == ()


def test_no_file_but_an_output_is_served_and_an_upload_stays_in_its_folder(visitor, tmp_path):
    workspace = visitor.session.workspace
    assert visitor.upload(("../../..\\.private.txt", b"private words"), use="sheet") == ""
    (stored,) = (path for path in tmp_path.rglob("*") if path.is_file())
    assert stored.parent.parent == workspace.uploads and stored.name == "private.txt"
    within = stored.relative_to(tmp_path).as_posix()
    for path in within, f"outputs/%2e%2e/{within}", f"outputs/{stored}", f"static/{'%2e%2e/' * 12}{stored}":
        assert visitor.client.get(f"/{path}").status_code == 404
    (workspace.outputs / "made.txt").write_text("made")
    assert visitor.client.get("/outputs/made.txt").text == "made"


def test_what_the_page_does_not_offer_is_refused(visitor):
    before = visitor.session.state
    for name, value in ("font_format", "x/../y"), ("percent", "nan"), ("seed", "many"), ("updated", ""):
        assert "no such choice" in visitor.act("choose", name, value)
    assert visitor.act("close") == visitor.upload(("a.png", b""), use="other") == "Not Found"
    too_long = visitor.client.post("/actions/choose?target=text", content=b"a" * (MAX_TEXT_BYTES + 1))
    assert too_long.status_code == 413 and visitor.session.state == before


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(FontganError, match="another program"):
        serve(taken.getsockname()[1], print)


def test_help_is_light_and_a_missing_extra_gives_the_install_line():
    def fontgan(*arguments):
        # A module that is None cannot be imported.
        code = "import sys; sys.modules.update(uvicorn=None, numpy=None); import fontgan_tf.cli.main as m"
        return subprocess.run([sys.executable, "-c", f"{code}; m.main()", *arguments], capture_output=True, text=True)

    assert "--no-browser" in fontgan("studio", "--help").stdout
    refused = fontgan("studio")
    assert refused.returncode == 2 and refused.stderr.endswith('pip install ".[studio]"\n')
