"""From a picture to clean ink: paper, light, ruling and perspective."""
