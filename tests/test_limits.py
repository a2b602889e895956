"""Input past a stated limit is refused by name, within a memory cap and before any framework is imported."""

import sys

import oversized
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    return oversized.outcomes(tmp_path_factory.mktemp("oversized"))


@pytest.mark.parametrize(("command", "message"), oversized.CASES.items(), ids=oversized.CASES)
def test_too_much_is_refused(outcomes, command, message):
    status, stderr, _, imported_keras = outcomes[command]
    assert status == 2 and message in stderr and len(stderr.splitlines()) == 1
    assert not imported_keras
