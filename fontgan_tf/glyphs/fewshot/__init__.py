"""The few-shot glyph generator, whose weights ship with the package, and its training."""
