python -m fontgan_tf.experiments.handwriting --costs
