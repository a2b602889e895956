"""From samples to a style, and from a style to a font."""
