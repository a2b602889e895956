"""The one training loop, its checkpoints, and its step on TensorFlow and on JAX."""
