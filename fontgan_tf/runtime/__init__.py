"""A model's functions as LiteRT, SavedModel or ONNX, and running the first."""
