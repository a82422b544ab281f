"""The experts of the distributed model: an AlexNet for each part of the Saffir-Simpson scale."""

from pathlib import Path

import numpy as np

from skyfold.cyclone.expertise import divide_scale
from skyfold.learn.arrays import Array
from skyfold.nets.alexnet import AlexNet, FrameLearner, train_alexnet
from skyfold.nets.weights import save_weights


class Experts(FrameLearner):
    """Predicts a column for each category. Merged categories repeat their one expert's."""

    def fit(self, x: Array, y: Array, weight: Array, seed: int) -> None:
        """Train a network for each range of winds."""
        storms = self.storms(len(y))
        parts = divide_scale(y, storms, self.spec.least_storms, self.spec.overlap)
        self.arrays = {"categories": np.array([len(part.categories) for part in parts])}
        self.networks = []
        for part in parts:
            name, own = "+".join(part.categories), part.covers(y)
            print(f"expert {name}: {own.sum()} frames from {part.low:.0f} to {part.high:.0f} kt")
            self.networks.append(
                train_alexnet(self.spec, x[own], y[own], storms[own], seed, self.checkpoint(name))
            )

    def predict(self, x: Array) -> Array:
        """A column for each category, from its expert."""
        winds = np.column_stack([each.winds(x, self.spec.rotations) for each in self.networks])
        return winds.repeat(self.arrays["categories"], axis=1)

    def save(self, folder: Path) -> None:
        """Write each expert's weights."""
        super().save(folder)
        for network, path in zip(self.networks, self._files(folder), strict=True):
            save_weights(network, path)

    def load(self, folder: Path) -> None:
        """Read each expert's weights."""
        super().load(folder)
        self.networks = list(map(AlexNet.load, self._files(folder)))

    def _files(self, folder: Path) -> list[Path]:
        return [folder / f"expert{at}.safetensors" for at in range(len(self.arrays["categories"]))]
