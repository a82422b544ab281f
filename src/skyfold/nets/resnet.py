"""A frame's 512 features in a ResNet-18 that was trained on ImageNet."""

from collections import OrderedDict
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import nn

from skyfold.cyclone.pixels import middle_square
from skyfold.errors import InputError
from skyfold.learn.arrays import Array
from skyfold.nets.device import device, in_batches

_FILE = "model.safetensors"
_MEAN, _SPREAD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


class _Residual(nn.Module):
    """Layers are named as in the published weights."""

    def __init__(self, before: int, after: int) -> None:
        super().__init__()
        stride = after // before
        self.conv1 = nn.Conv2d(before, after, 3, stride, padding=1, bias=False)
        self.conv2 = nn.Conv2d(after, after, 3, padding=1, bias=False)
        self.bn1, self.bn2 = nn.BatchNorm2d(after), nn.BatchNorm2d(after)
        self.downsample = nn.Sequential()
        if stride > 1:
            shortcut = nn.Conv2d(before, after, 1, stride, bias=False)
            self.downsample.extend([shortcut, nn.BatchNorm2d(after)])

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        change = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu()))
        return torch.relu(change + self.downsample(x))


@cache
def load_resnet(weights: str) -> nn.Sequential:
    """From a folder, or by its name on the Hugging Face hub. The last layer names the class."""
    layers: OrderedDict[str, nn.Module] = OrderedDict(
        conv1=nn.Conv2d(3, 64, 7, 2, padding=3, bias=False),
        bn1=nn.BatchNorm2d(64),
        relu=nn.ReLU(),
        pool=nn.MaxPool2d(3, 2, padding=1),
    )
    for stage, (before, after) in enumerate([(64, 64), (64, 128), (128, 256), (256, 512)], 1):
        layers[f"layer{stage}"] = nn.Sequential(_Residual(before, after), _Residual(after, after))
    layers.update(mean=nn.AdaptiveAvgPool2d(1), flat=nn.Flatten(), fc=nn.Linear(512, 1000))
    network = nn.Sequential(layers)
    try:
        network.load_state_dict(load_file(_weights_file(weights)))
    except (RuntimeError, SafetensorError):
        raise InputError(f"{weights}: its {_FILE} does not hold a ResNet-18") from None
    return network.to(device()).eval()


def _weights_file(weights: str) -> Path:
    if Path(weights, _FILE).is_file():
        return Path(weights, _FILE)
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(weights, _FILE))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{weights}: no such folder, and no download either: {cause}") from None


def apply_to_colours(network: nn.Module, images: Array) -> Array:
    """`images` are bytes, as (images, height, width, 3)."""

    def apply(batch: Array) -> torch.Tensor:
        standard = torch.from_numpy((batch / 255 - _MEAN) / _SPREAD).to(device(), torch.float32)
        return torch.as_tensor(network(standard.permute(0, 3, 1, 2)))

    return in_batches(apply, images, 16)


def resnet_features(kelvin_map: NDArray[np.uint8], weights: str, side: int) -> dict[str, float]:
    """Of the map's largest middle square, in grey, so that no palette or banner is seen."""
    grey = middle_square(kelvin_map, side, min(kelvin_map.shape))
    [features] = apply_to_colours(load_resnet(weights)[:-1], grey[None, ..., None])
    return {f"resnet_{at}": value for at, value in enumerate(features.tolist())}
