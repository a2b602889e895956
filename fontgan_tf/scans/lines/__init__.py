"""Finding the lines and words of Latin handwriting."""
