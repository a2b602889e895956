"""The speed and memory of every feature, beside the machine's own. Run it as `python tools/benchmark`."""
