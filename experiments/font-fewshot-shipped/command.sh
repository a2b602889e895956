python -m fontgan_tf.experiments.font_transfer
