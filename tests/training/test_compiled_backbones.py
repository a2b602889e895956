"""The handwriting paper's presets and backbones as a GPU trains them. `test_compiled_presets` has the others."""

import pytest
from compiled_presets import OF_BACKBONES, assert_agrees_with_jax, outcomes  # noqa: F401


@pytest.mark.slow
@pytest.mark.parametrize("preset", OF_BACKBONES)
def test_xla_in_mixed_precision_takes_the_jax_step(preset, outcomes):  # noqa: F811
    assert_agrees_with_jax(outcomes, preset)
