python -m fontgan_tf.experiments.handwriting --iam IAM
