"""Tuning, and every preset that `test_compiled_backbones` leaves, as a GPU trains them."""

import pytest
from compiled_presets import EVERY_PRESET, OF_BACKBONES, assert_agrees_with_jax, outcomes  # noqa: F401


@pytest.mark.slow
@pytest.mark.parametrize("preset", [name for name in EVERY_PRESET if name not in OF_BACKBONES])
def test_xla_in_mixed_precision_takes_the_jax_step(preset, outcomes):  # noqa: F811
    assert_agrees_with_jax(outcomes, preset)
