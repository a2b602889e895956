"""A photo or scan in, clean ink out."""
