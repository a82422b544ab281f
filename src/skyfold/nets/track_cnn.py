"""A 1D CNN over a track's steps. It learns the classes, and its last hidden layer is kept."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from skyfold.learn.arrays import Array
from skyfold.learn.embedding import Embedding
from skyfold.nets.device import device, in_batches, mixed_precision, seeded, sent
from skyfold.nets.loop import Course, fit_network
from skyfold.nets.weights import save_weights
from skyfold.radar.sequence import CHANNELS

DIMENSIONS = 32
_FILTERS = (32, 64, 128)
_FILE = "track_cnn.safetensors"
_BATCH, _RATE, _JITTER, _FOCUS = 32, 0.003, 0.05, 2
_MEASURED_TRACKS = 5000


class TrackCNN(nn.Module):
    """Padding is zeroed after every layer and left out of every pool, so it changes nothing."""

    mean: torch.Tensor
    spread: torch.Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(len(CHANNELS)))
        self.register_buffer("spread", torch.ones(len(CHANNELS)))
        widths = pairwise((len(CHANNELS), *_FILTERS))
        self.convolutions = nn.ModuleList(nn.Conv1d(a, b, 3, padding=1) for a, b in widths)
        # Batch normalisation would count the padding.
        self.norms = nn.ModuleList(map(nn.LayerNorm, _FILTERS))
        self.embed = nn.Linear(_FILTERS[-1], DIMENSIONS)

    def forward(self, steps: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        """`steps` is (tracks, steps, channels), and `real` is 0 where a track is padded."""
        mask = real[:, None]
        x = ((steps - self.mean) / self.spread).nan_to_num().clamp(-8, 8).mT * mask
        with mixed_precision(self.training):
            for convolution, norm in zip(self.convolutions, self.norms, strict=True):
                x = norm(convolution(x).mT).mT.relu() * mask
                x, mask = (functional.max_pool1d(each, 2, ceil_mode=True) for each in (x, mask))
            embedded: torch.Tensor = self.embed(x.sum(dim=2) / mask.sum(dim=2).clamp(min=1))
        return embedded.float()


class TrackEmbedding(Embedding):
    """A small network that turns a track's steps into numbers."""

    def fit(self, cells: Array, y: Array, steps: int, seed: int, checkpoints: Path | None) -> None:
        """Train it to tell the classes apart."""
        _, labels, counts = np.unique(y, return_inverse=True, return_counts=True)
        # Rare classes are drawn more often and weigh more, each by the root of their rarity.
        boost = (len(y) / len(counts) / counts) ** 0.5
        chances = boost[labels] / boost[labels].sum()

        def batch_loss(random: np.random.Generator) -> torch.Tensor:
            batch = random.choice(len(y), _BATCH, p=chances)
            tracks, real = _padded(cells[batch])
            scores = model["classes"](self.network(_perturbed(tracks, self.network.spread), real))
            return _focal_loss(scores, labels[batch], boost)

        with seeded(seed):
            self.network = TrackCNN()
            self._standardise(cells[:: 1 + len(cells) // _MEASURED_TRACKS])
            classes = nn.Sequential(nn.ReLU(), nn.Dropout(0.2), nn.Linear(DIMENSIONS, len(counts)))
            model = nn.ModuleDict({"embedding": self.network, "classes": classes}).to(device())
            checkpoint = checkpoints and checkpoints / "track_cnn.pt"
            fit_network(model, batch_loss, Course(steps, _RATE, seed, checkpoint))

    def transform(self, cells: Array) -> pd.DataFrame:
        """The learned numbers of each track."""
        values = in_batches(lambda batch: self.network(*_padded(batch)), cells, 128)
        return pd.DataFrame(values, dtype=np.float32).add_prefix("track_cnn_")

    def save(self, folder: Path) -> None:
        """Write the weights."""
        save_weights(self.network, folder / _FILE)

    def load(self, folder: Path) -> None:
        """Read the weights."""
        self.network = TrackCNN().to(device()).eval()
        self.network.load_state_dict(load_file(folder / _FILE))

    def _standardise(self, cells: Array) -> None:
        steps = pd.DataFrame(_steps(b"".join(cells)))
        self.network.mean[:] = torch.tensor(steps.mean().fillna(0).to_numpy())
        self.network.spread[:] = torch.tensor(steps.std().fillna(1).clip(1e-2).to_numpy())
        # Tracks are turned in training, so east and north are measured alike.
        self.network.mean[:2], self.network.spread[:2] = 0, self.network.spread[:2].mean()


def _steps(cell: bytes) -> Array:
    return np.frombuffer(cell, np.float32).reshape(-1, len(CHANNELS))


def _padded(cells: Array) -> tuple[torch.Tensor, torch.Tensor]:
    tracks = list(map(_steps, cells))
    lengths = np.array(list(map(len, tracks)))
    real = np.arange(max(lengths.max(), 1)) < lengths[:, None]
    padded = np.zeros((*real.shape, len(CHANNELS)), np.float32)
    padded[real] = np.concatenate(tracks)
    return sent(padded), sent(real).float()


def _perturbed(tracks: torch.Tensor, spread: torch.Tensor) -> torch.Tensor:
    """Turned about the vertical, with a little noise on every channel."""
    angles = 2 * torch.pi * torch.rand(len(tracks), 1, device=tracks.device)
    ground = torch.complex(tracks[..., 0], tracks[..., 1]) * torch.exp(1j * angles)
    tracks[..., :2] = torch.view_as_real(ground)
    return tracks + _JITTER * spread * torch.randn_like(tracks)


def _focal_loss(scores: torch.Tensor, labels: Array, weights: Array) -> torch.Tensor:
    surprise = functional.cross_entropy(scores, sent(labels), reduction="none")
    focus = (1 - torch.exp(-surprise)) ** _FOCUS
    return (sent(weights[labels]).float() * focus * surprise).mean()
