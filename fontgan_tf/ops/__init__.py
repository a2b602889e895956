"""Functions of tensors, in `keras.ops`: pixels, flow, thinning, normalisations and losses."""
