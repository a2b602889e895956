"""Latin handwriting, as the line generator draws it."""
