"""The two papers' experiments, each run with `python -m`."""
