"""The sizes of the sheets that templates are printed on and pages are written on."""

MM_PER_INCH = 25.4
PAGE_SIZES = {"a4": (210.0, 297.0), "a5": (148.0, 210.0), "letter": (215.9, 279.4)}
"""Width and height in millimetres."""
