"""TFDS builders, corpus fetching and compact bundles."""
