"""Chinese hands, and writing with them a character at a time."""
