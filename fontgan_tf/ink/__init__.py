"""The input conventions, and conversion between bitmaps and outlines. No learning framework is imported here."""
