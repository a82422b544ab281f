"""Grad-CAM: the parts of a frame that raise a network's estimate."""

import numpy as np
import pandas as pd
import torch
from torch.nn import functional

from skyfold.learn.arrays import Array
from skyfold.learn.member import Member
from skyfold.nets.alexnet import FILTERS, AlexNet, GlobalAlexNet
from skyfold.nets.device import repeatable
from skyfold.nets.frames import as_images

LEAST_CELLS = 8
"""The layer explained is the last convolution whose map is at least this wide."""


def heat_maps(members: list[Member], table: pd.DataFrame) -> tuple[Array, Array]:
    """Each member's maps as (members, frames, side, side), each peaking at 1, and their median."""
    maps = []
    with repeatable():
        for member in members:
            assert isinstance(member.learner, GlobalAlexNet)
            maps.append(_grad_cam(member.learner.network, as_images(member.matrix(table))))
    return np.stack(maps), np.median(maps, axis=0)


def _grad_cam(network: AlexNet, images: torch.Tensor) -> Array:
    side = images.shape[-1]
    depth = max(at for at in range(len(FILTERS)) if side >> at >= LEAST_CELLS)
    convolution, *rest = list(network.blocks)[depth].children()
    with torch.no_grad():
        activations = convolution(network.blocks[:depth](images)).relu()
    later = torch.nn.Sequential(*rest, network.blocks[depth + 1 :], network.head)
    [slopes] = torch.autograd.grad(later(activations.requires_grad_()).sum(), activations)
    heat = (slopes.mean(dim=(2, 3), keepdim=True) * activations.detach()).sum(dim=1, keepdim=True)
    heat = functional.interpolate(heat.relu(), side, mode="bilinear")[:, 0]
    return np.asarray((heat / heat.amax(dim=(1, 2), keepdim=True).clamp(min=1e-12)).cpu().numpy())
