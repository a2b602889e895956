KERAS_BACKEND=jax python tools/step_rate.py experiments/step-rates/font-fewshot.json font_transfer --train fewshot --data runs/bundles/corpus.bundle
KERAS_BACKEND=jax python tools/step_rate.py experiments/step-rates/font-paper.json font_transfer --train paper --data runs/bundles/fifty.bundle
KERAS_BACKEND=jax python tools/step_rate.py experiments/step-rates/font-unpaired.json font_transfer --train unpaired --data runs/bundles/fifty.bundle
KERAS_BACKEND=jax python tools/step_rate.py experiments/step-rates/handwriting-paper-mobilenetv3-eca.json handwriting --train paper --data runs/bundles/iam-paper.bundle
