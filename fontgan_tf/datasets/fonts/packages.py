"""Files out of npm and Debian packages, through the user's own clients. Nothing is installed and no script runs."""

import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from fontgan_tf.errors import FontganError

_TIMEOUT_SECONDS = 1800


def package_files(client: str, package: str, version: str, patterns: Sequence[str]) -> tuple[dict[str, bytes], bool]:
    """The package's files whose paths match a pattern, and whether they are of the version asked for.

    A distribution serves only its own version of a package, so apt falls back on that one.
    """
    with tempfile.TemporaryDirectory(prefix="fontgan-") as name:
        folder, pinned = Path(name), True
        if client == "npm":
            _run(folder, "npm", "pack", "--ignore-scripts", "--loglevel=error", f"{package}@{version}")
            return _read(_only(folder, "*.tgz"), "package/", patterns), pinned
        try:
            _run(folder, "apt-get", "download", f"{package}={version}")
        except FontganError:
            _run(folder, "apt-get", "download", package)
            pinned = False
        unpacked = folder / "files.tar"
        unpacked.write_bytes(_run(folder, "dpkg-deb", "--fsys-tarfile", str(_only(folder, "*.deb"))))
        return _read(unpacked, "./", patterns), pinned


def _run(folder: Path, program: str, *arguments: str) -> bytes:
    executable = shutil.which(program)
    if executable is None:
        raise FontganError(f"{program} is not installed")
    try:
        result = subprocess.run(
            [executable, *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise FontganError(f"{program} did not finish in {_TIMEOUT_SECONDS // 60} minutes") from error
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise FontganError(f"{program} failed: {reason or f'exit status {result.returncode}'}")
    return result.stdout


def _only(folder: Path, pattern: str) -> Path:
    for path in folder.glob(pattern):
        return path
    raise FontganError("the download left no package file")


def _read(archive: Path, root: str, patterns: Sequence[str]) -> dict[str, bytes]:
    """Members are read into memory, never extracted, so no path in the archive decides where anything is written."""
    files = {}
    try:
        with tarfile.open(archive) as tar:
            for member in tar:
                path = member.name.removeprefix(root)
                wanted = member.isfile() and any(fnmatchcase(path, pattern) for pattern in patterns)
                if wanted and (content := tar.extractfile(member)):
                    files[path] = content.read()
    except (tarfile.TarError, EOFError) as error:
        raise FontganError(f"the download is damaged ({error})") from error
    return files
