"""Finding, cutting and labelling Chinese characters."""
