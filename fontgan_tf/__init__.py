"""Chinese fonts and handwritten pages from a few samples."""

import os

import lazy_loader

__version__ = "0.3.0"

# TensorFlow reads these once, when it is imported. oneDNN is off by default on many CPUs, and much faster.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
