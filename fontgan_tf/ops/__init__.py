"""Functions of tensors, in `keras.ops`: pixels, flow, thinning, activations, normalisations and losses."""
