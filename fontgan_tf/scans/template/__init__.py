"""The sheet to print and fill in."""
