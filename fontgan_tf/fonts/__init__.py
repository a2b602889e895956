"""Reading faces and writing font files."""
