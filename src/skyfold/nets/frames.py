"""From the cells of array columns to batches of images."""

import math

import numpy as np
import torch
from torch.nn import functional

from skyfold.learn.arrays import Array
from skyfold.nets.device import device, on_gpu, sent

_TYPICAL, _SPREAD = 96, 64


def as_images(cells: Array) -> torch.Tensor:
    """Frames stay bytes until a batch needs them. Each column of `cells` is a channel."""
    side = math.isqrt(len(cells[0, 0]))
    pixels = torch.empty(*cells.shape, side, side, dtype=torch.uint8, pin_memory=on_gpu())
    np.concatenate(
        [np.frombuffer(cell, np.uint8) for cell in cells.flat], out=pixels.numpy().ravel()
    )
    return pixels.to(device(), non_blocking=True).float().sub_(_TYPICAL).div_(_SPREAD)


def rotated(images: torch.Tensor, angles: Array) -> torch.Tensor:
    """Each image turned by its own angle, with its corners filled by reflection."""
    cos, sin = np.cos(angles), np.sin(angles)
    turns = sent(np.array([[cos, sin], [-sin, cos]], np.float32).transpose(2, 0, 1))
    side = images.shape[-1]
    line = torch.linspace(1 / side - 1, 1 - 1 / side, side, device=images.device)
    grid = (torch.cartesian_prod(line, line).flip(1) @ turns).view(-1, side, side, 2)
    return functional.grid_sample(images, grid, padding_mode="reflection", align_corners=False)


def half_rotated(images: torch.Tensor, random: np.random.Generator) -> torch.Tensor:
    """In place. Never mirrored: storms of one hemisphere all turn the same way."""
    half = len(images) // 2
    images[:half] = rotated(images[:half], random.uniform(0, 2 * np.pi, half))
    return images


def turned(images: torch.Tensor, share: float) -> torch.Tensor:
    """All images by one share of a full turn; quarter turns are exact."""
    if (4 * share).is_integer():
        return images.rot90(int(4 * share), (2, 3))
    return rotated(images, np.full(len(images), 2 * np.pi * share))
