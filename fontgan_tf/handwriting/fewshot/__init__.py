"""The shipped handwriting generator and its training."""
