"""Where TFDS data sets are kept, and how they are built."""

import io
import logging
import os
import platform
import zlib
from contextlib import redirect_stdout
from pathlib import Path

import platformdirs
import tensorflow_datasets as tfds
from filelock import FileLock

from fontgan_tf.errors import FontganError
from fontgan_tf.files import data_home, naming_os_errors
from fontgan_tf.runtime.quiet import quietly

with quietly():
    import tensorflow  # noqa: F401 (TFDS would import it later, with its banner)

# A config for the user's own files is ordinary here, and TFDS would print the whole of it as a warning.
logging.getLogger("absl").addFilter(lambda record: not str(record.msg).startswith("Using custom data configuration"))


def tfds_home() -> Path:
    """The folder of built data sets. On Windows its path is ASCII, since TensorFlow can make no other folder there.

    >>> tfds_home().name
    'tfds...'
    """
    home = data_home() / "tfds"
    if platform.system() != "Windows" or str(home.absolute()).isascii():
        return home
    if os.environ.get("FONTGAN_DATA"):
        raise FontganError(f"{home}: on Windows, TensorFlow needs a path of ASCII letters; set FONTGAN_DATA to one")
    return platformdirs.site_cache_path("fontgan_tf") / f"tfds-{zlib.crc32(os.fsencode(home)):08x}"


def prepare(builder: tfds.core.DatasetBuilder) -> None:
    """Builds the data set unless it is there: quietly, offline, whole or not at all, and once if several ask."""
    info = Path(builder.data_dir) / "dataset_info.json"  # `is_prepared` would log a warning when it is absent.
    if info.exists():
        return
    lock = Path(builder.data_dir).with_name("build.lock")
    with naming_os_errors(builder.data_dir, "write"):
        lock.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(lock):
            if info.exists():
                builder.info.read_from_directory(builder.data_dir)
                return
            tfds.disable_progress_bar()
            with redirect_stdout(io.StringIO()):
                builder.download_and_prepare(download_config=tfds.download.DownloadConfig(try_download_gcs=False))
