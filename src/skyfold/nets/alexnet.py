"""The AlexNet that estimates a storm's wind, and one member of the global ensemble."""

from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn.functional import mse_loss

from skyfold.errors import InputError
from skyfold.learn.arrays import Array
from skyfold.learn.models.base import Learner
from skyfold.learn.spec import ModelSpec
from skyfold.nets.device import (
    device,
    in_batches,
    mixed_precision,
    pixels_at_once,
    replayed,
    seeded,
    sent,
)
from skyfold.nets.frames import as_images, half_rotated, turned
from skyfold.nets.loop import Course, fit_network
from skyfold.nets.sampling import BalancedSampler, bootstrap, stopping_rows
from skyfold.nets.weights import save_weights

FILTERS = (16, 32, 64, 128, 256)
_FILE = "alexnet.safetensors"
_LOG_SPREAD = 0.5
_STOPPING_BATCHES = 8
_SLACK = 0.5
"""For one storm to stop on, whose loss is so noisy that the best check is often an early fluke."""


class AlexNet(nn.Module):
    """Gives the logarithm of the wind, so that its squared error is the MSLE."""

    shape: torch.Tensor
    typical: torch.Tensor

    def __init__(self, channels: int, side: int, typical: float = 0.0) -> None:
        super().__init__()
        self.register_buffer("shape", torch.tensor([channels, side]))
        self.register_buffer("typical", torch.tensor(typical))
        # Pooling before the ReLU gives the same result as after it, for a quarter of the work.
        self.blocks = nn.Sequential(
            *(
                nn.Sequential(
                    nn.Conv2d(before, after, 3, padding=1),
                    nn.MaxPool2d(2),
                    nn.ReLU(inplace=True),
                    nn.BatchNorm2d(after),
                )
                for before, after in pairwise((channels, *FILTERS))
            )
        )
        self.head = nn.Sequential(
            nn.Flatten(),
            nn.Dropout(0.3),
            nn.Linear(FILTERS[-1] * (side >> len(FILTERS)) ** 2, 128),
            nn.ReLU(),
            nn.Linear(128, 32),
            nn.ReLU(),
            nn.Linear(32, 1),
        )

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        """The logarithm of each image's wind."""
        with mixed_precision(self.training):
            output: torch.Tensor = self.head(self.blocks(images))
        return self.typical + _LOG_SPREAD * output[:, 0].float()

    def placed(self) -> Self:
        """On the device. Filters with their channels last make every layer work that way."""
        return self.to(device(), memory_format=torch.channels_last)  # type: ignore[call-overload, no-any-return]

    @classmethod
    def load(cls, path: Path) -> Self:
        """A saved network, ready to predict."""
        weights = load_file(path)
        network = cls(*weights["shape"].tolist())
        network.load_state_dict(weights)
        return network.placed().eval()

    def winds(self, cells: Array, rotations: int = 1) -> Array:
        """The mean estimate over evenly spaced rotations of each frame."""

        def estimate(batch: Array) -> torch.Tensor:
            images = as_images(batch)
            logs = [self(turned(images, turn / rotations)) for turn in range(rotations)]
            return torch.stack(logs).exp().mean(dim=0)

        return in_batches(estimate, cells, 2 + pixels_at_once() // len(cells[0, 0]))


def train_alexnet(
    spec: ModelSpec, cells: Array, winds: Array, storms: Array, seed: int, checkpoint: Path | None
) -> AlexNet:
    """Some storms are set aside to stop on, and the network learns from a bootstrap of the rest."""
    if winds.min() <= 0:
        raise InputError(f"alexnet learns the wind's logarithm, so cannot take {winds.min():g} kt")
    random, logs = np.random.default_rng(seed), np.log(winds).astype(np.float32)
    aside = stopping_rows(winds, storms, spec.stop_share, random)
    rows = np.flatnonzero(~aside)[bootstrap(winds[~aside], random)]
    sampler = BalancedSampler(winds[rows], storms[rows])
    checked = random.permutation(np.flatnonzero(aside))[: _STOPPING_BATCHES * spec.batch]
    slack = _SLACK / max(1, len(np.unique(storms[aside]))) ** 0.5

    def batch_loss(random: np.random.Generator) -> torch.Tensor:
        batch = rows[sampler.draw(spec.batch, random)]
        images = half_rotated(as_images(cells[batch]), random)
        return mse_loss(forward(images), sent(logs[batch]))

    def stopping_loss() -> float:
        return float(np.mean((np.log(network.winds(cells[checked])) - logs[checked]) ** 2))

    with seeded(seed):
        sample = as_images(cells[np.resize(rows, spec.batch)])
        _, channels, side, _ = sample.shape
        network = AlexNet(channels, side, float(sampler.chances @ logs[rows])).placed()
        forward = replayed(network, sample)
        course = Course(spec.steps, spec.learning_rate, seed, checkpoint, slack)
        fit_network(network, batch_loss, course, stopping_loss if aside.any() else None)
    return network


class FrameLearner(Learner):
    """A learner whose rows are frames."""

    def storms(self, count: int) -> Array:
        """Rows of unknown storms count as one storm, so that none is set aside for stopping."""
        return np.zeros(count) if self.fitting.groups is None else self.fitting.groups

    def checkpoint(self, name: str) -> Path | None:
        """The file from which a stopped fit resumes, if any."""
        return self.fitting.checkpoints and self.fitting.checkpoints / f"{name}.pt"


class GlobalAlexNet(FrameLearner):
    """One network for all winds."""

    def fit(self, x: Array, y: Array, weight: Array, seed: int) -> None:
        """Train the network."""
        storms, checkpoint = self.storms(len(y)), self.checkpoint("global")
        self.network = train_alexnet(self.spec, x, y, storms, seed, checkpoint)

    def predict(self, x: Array) -> Array:
        """The winds, averaged over rotations."""
        return self.network.winds(x, self.spec.rotations)[:, None]

    def save(self, folder: Path) -> None:
        """Write the weights."""
        save_weights(self.network, folder / _FILE)

    def load(self, folder: Path) -> None:
        """Read the weights."""
        self.network = AlexNet.load(folder / _FILE)
