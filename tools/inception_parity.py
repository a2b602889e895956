"""Records a narrow, random InceptionV3 of torchvision and of pytorch-fid, for tests/metrics/test_inception.py.

It runs in an environment of its own: pip install torch torchvision pytorch-fid
"""

from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import torch
import torchvision
from pytorch_fid import inception as pytorch_fid

DATA = Path(__file__).parents[1] / "tests" / "data"
WIDTH = 3


def narrow(model: Any, images: Any) -> None:
    """Gives every convolution WIDTH random filters, and every batch norm the statistics of `images`."""
    torch.manual_seed(0)
    for block in [module for module in model.modules() if hasattr(module, "conv")]:
        wide = block.conv
        block.conv = torch.nn.LazyConv2d(WIDTH, wide.kernel_size, wide.stride, wide.padding, bias=False)
        block.bn = torch.nn.BatchNorm2d(WIDTH, block.bn.eps, momentum=1)
        torch.nn.init.uniform_(block.bn.weight, 0.5, 1.5)
        torch.nn.init.uniform_(block.bn.bias, 0, 1)
    model.fc = torch.nn.LazyLinear(model.fc.out_features)
    model.train()(images)
    model.eval().half().float()  # The record is float16.


def main() -> None:
    ink = np.random.default_rng(0).integers(0, 256, (3, 12, 12), dtype=np.uint8)
    paper = torch.tensor(1 - ink / 255, dtype=torch.float32)[:, None].expand(-1, 3, -1, -1)
    images = 2 * torch.nn.functional.interpolate(paper, 299, mode="bilinear") - 1
    with mock.patch.object(pytorch_fid, "load_state_dict_from_url"), mock.patch("torch.nn.Module.load_state_dict"):
        standard = pytorch_fid.fid_inception_v3()
    plain = torchvision.models.inception_v3(aux_logits=False, init_weights=False, num_classes=10)
    for name, model in (("torchvision", plain), ("fid", standard)):
        with torch.no_grad():
            narrow(model, images)
            weights = {key: value.half().numpy() for key, value in model.state_dict().items() if value.ndim}
            classifier, model.fc = model.fc, torch.nn.Identity()
            features = model(images)
            logits = classifier(features) - (classifier.bias if model is standard else 0)
        shapes = [f"{key} {' '.join(map(str, value.shape))}" for key, value in weights.items()]
        values = np.concatenate([value.ravel() for value in weights.values()])
        record = {"ink": ink, "shapes": shapes, "values": values, "features": features, "logits": logits}
        np.savez_compressed(DATA / f"inception_{name}.npz", **record)


if __name__ == "__main__":
    main()
