"""Resuming the runs of release 0.1.0, whose presets `paper` and `quick` had fewer settings and other values."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

UNRECORDED: dict[str, dict[str, Any]] = {
    "model": {
        "face_domains": False,
        "references": 1,
        "he_initialisation": False,
        "kai_adversarial": 1.0,
        "face_class": 0.0,
        "style_class": 0.0,
        "back_translation": False,
        "warm_up": 0.0,
        "reconstruction": 10.0,
        "style_regression": 10.0,
        "drit_sampling": True,
    },
    "config": {
        "vgg_batch_norm": False,
        "adain": False,
        "classifier": True,
        "texture_balance": 0.0,
        "texture_regression": 0.0,
    },
}
"""What such a run was trained with and did not record: a font run's `model`, and a handwriting run's `config`."""

_QUICK_FONT_PAIRS = 2700 * 8  # A font run does not record its length either.


def as_started(config: Any, identity: Mapping[str, Any]) -> tuple[Any, int | None]:
    """`config`, unless `identity` is that of such a run: then its own, with its steps if the preset's have changed."""
    for key, unrecorded in UNRECORDED.items():
        recorded = identity.get(key, {})
        if recorded and recorded.keys() < asdict(config).keys():
            # The command chooses the backbone, and the checkpoint must go on refusing another.
            own = replace(config, **unrecorded | {name: v for name, v in recorded.items() if name != "backbone"})
            return own, _QUICK_FONT_PAIRS // own.batch if key == "model" and identity["preset"] == "quick" else None
    return config, None
