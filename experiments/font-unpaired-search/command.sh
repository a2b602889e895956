KERAS_BACKEND=jax python tools/unpaired_search.py --data runs/bundles/fifty.bundle --steps 2000
