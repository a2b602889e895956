"""The archive that every stored format uses, and a model's weights in one."""
