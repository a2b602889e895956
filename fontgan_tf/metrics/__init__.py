"""Measures of generated glyphs and handwriting."""
