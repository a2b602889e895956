python -m fontgan_tf.experiments.font_transfer --train quick --data fifty
