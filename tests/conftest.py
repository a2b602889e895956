"""Settings for every test."""

import gc
import os

from fontgan_tf.command import COLLECTION_THRESHOLD

gc.set_threshold(COLLECTION_THRESHOLD)  # as a command does
os.environ["LANGUAGE"] = "en"  # Commands give their errors in the user's language.


def pytest_sessionstart(session):
    """Converted models go under pytest's cache, where the workers and their child processes share them."""
    if "FONTGAN_CACHE" not in os.environ:
        os.environ["FONTGAN_CACHE"] = str(session.config.cache.mkdir("litert"))
