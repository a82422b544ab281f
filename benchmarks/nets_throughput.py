"""Training frames per CPU second: Skyfold against a plain PyTorch loop over the JPEGs.

python -m benchmarks.nets_throughput [SIDE [CROP [STEPS]]]
"""

import sys
import time
from contextlib import redirect_stdout
from io import StringIO
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import torch
from PIL import Image
from torch import nn

from benchmarks.harness import REAL_DATA, show
from skyfold.cyclone import Camera, kelvin_map
from skyfold.cyclone.pixels import pixel_features
from skyfold.learn.spec import ModelSpec
from skyfold.learn.training import TrainingData, train
from skyfold.nets.alexnet import FILTERS, AlexNet

FRAMES, BATCH = 400, 32
SIDE, CROP, STEPS = [*map(int, sys.argv[1:]), *[64, 192, 200][len(sys.argv) - 1 :]]


class Jpegs(torch.utils.data.Dataset):
    def __init__(self, paths, winds):
        self.paths, self.winds = paths, torch.tensor(winds, dtype=torch.float32)

    def __len__(self):
        return len(self.paths)

    def __getitem__(self, at):
        angle = 360 * torch.rand(()).item() * (torch.rand(()).item() < 0.5)
        channels = []
        for path in self.paths[at]:
            image = Image.open(path).convert("L")
            edge = (image.width - CROP) // 2
            image = image.crop((edge, edge, edge + CROP, edge + CROP))
            image = image.resize((SIDE, SIDE), Image.BILINEAR).rotate(angle, Image.BILINEAR)
            channels.append(np.asarray(image, np.float32) / 255)
        return torch.from_numpy(np.stack(channels)), self.winds[at]


def plain_loop(paths, winds, steps):
    blocks = [
        nn.Sequential(nn.Conv2d(a, b, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2), nn.BatchNorm2d(b))
        for a, b in pairwise((paths.shape[1], *FILTERS))
    ]
    network = nn.Sequential(*blocks, AlexNet(1, SIDE).head)
    optimiser, data = torch.optim.Adam(network.parameters()), Jpegs(paths, winds)
    sampler = torch.utils.data.RandomSampler(data, True, steps * BATCH)
    for images, labels in torch.utils.data.DataLoader(data, BATCH, sampler=sampler):
        optimiser.zero_grad()
        nn.functional.mse_loss(network(images)[:, 0], labels.log()).backward()
        optimiser.step()


def skyfold_loop(cells, winds, steps):
    """With its checkpoints, and like the plain loop without storms to stop on."""
    spec = ModelSpec(kind="alexnet", steps=steps, batch=BATCH)
    with TemporaryDirectory() as folder, redirect_stdout(StringIO()):
        train(spec, TrainingData(pd.DataFrame(cells), winds, []), 0, checkpoints=Path(folder))


def frames_per_second(loop, frames, winds):
    torch.set_num_threads(1)
    loop(frames, winds, 2)
    start = time.process_time()
    loop(frames, winds, STEPS)
    return STEPS * BATCH / (time.process_time() - start)


def main():
    labels = pd.read_csv(REAL_DATA / "nasa" / "training_set_labels.csv")[:FRAMES]
    paths = np.array([REAL_DATA / "nasa" / "train" / f"{name}.jpg" for name in labels["Image ID"]])
    maps = (kelvin_map(path, Camera(colour=False)) for path in paths)
    cells = np.array([pixel_features(each, SIDE, CROP)["pixels"] for each in maps], object)
    winds = labels["Wind Speed"].to_numpy(float)
    for title, lags in {"one frame": [0], "with three earlier frames": [0, 6, 12, 24]}.items():
        at = (np.arange(FRAMES)[:, None] - lags).clip(0)
        ours = frames_per_second(skyfold_loop, cells[at], winds)
        plain = frames_per_second(plain_loop, paths[at], winds)
        show(f"{SIDE} pixels, {title}", ours, "plain loop", plain, "frames per CPU s")


if __name__ == "__main__":
    main()
