"""Training frames per second: Skyfold against a plain PyTorch loop over the JPEGs.

python -m benchmarks.nets_throughput [SIDE [CROP [STEPS [BATCH [WORKERS]]]]]

CROP is in the grid's pixels, and the plain loop cuts as many kilometres from each JPEG.
On a CPU it counts the CPU time of one thread. On a GPU it counts wall time, and the plain loop has
mixed precision too, and WORKERS processes that decode for it.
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
from skyfold.cyclone.frames import GREY_SIDE
from skyfold.cyclone.grid import KM_PER_DEGREE
from skyfold.cyclone.pixels import pixel_features
from skyfold.cyclone.units import KM_PER_PIXEL
from skyfold.learn.spec import ModelSpec
from skyfold.learn.training import TrainingData, train
from skyfold.nets.alexnet import FILTERS, AlexNet
from skyfold.nets.device import device, mixed_precision, on_gpu

FRAMES, GIVEN = 400, list(map(int, sys.argv[1:]))
SIDE, CROP, STEPS, BATCH, WORKERS = GIVEN + [64, 146, 200, 32, 8][len(GIVEN) :]
JPEG_DEGREES = 10
JPEG_CROP = round(CROP * KM_PER_PIXEL * GREY_SIDE / (JPEG_DEGREES * KM_PER_DEGREE))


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
            edge = (image.width - JPEG_CROP) // 2
            image = image.crop((edge, edge, edge + JPEG_CROP, edge + JPEG_CROP))
            image = image.resize((SIDE, SIDE), Image.BILINEAR).rotate(angle, Image.BILINEAR)
            channels.append(np.asarray(image, np.float32) / 255)
        return torch.from_numpy(np.stack(channels)), self.winds[at]


def plain_loop(paths, winds, steps):
    blocks = [
        nn.Sequential(nn.Conv2d(a, b, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2), nn.BatchNorm2d(b))
        for a, b in pairwise((paths.shape[1], *FILTERS))
    ]
    network = nn.Sequential(*blocks, AlexNet(1, SIDE).head).to(device())
    optimiser, data = torch.optim.Adam(network.parameters()), Jpegs(paths, winds)
    sampler = torch.utils.data.RandomSampler(data, True, steps * BATCH)
    feeding = {"num_workers": WORKERS, "pin_memory": True} if on_gpu() else {}
    scaler = torch.GradScaler(device().type, enabled=on_gpu())
    for batch in torch.utils.data.DataLoader(data, BATCH, sampler=sampler, **feeding):
        images, labels = (part.to(device(), non_blocking=True) for part in batch)
        optimiser.zero_grad()
        with mixed_precision(training=True):
            loss = nn.functional.mse_loss(network(images)[:, 0], labels.log())
        scaler.scale(loss).backward()
        scaler.step(optimiser)
        scaler.update()


def skyfold_loop(cells, winds, steps):
    """With its checkpoints, and like the plain loop without storms to stop on."""
    spec = ModelSpec(kind="alexnet", steps=steps, batch=BATCH)
    with TemporaryDirectory() as folder, redirect_stdout(StringIO()):
        train(spec, TrainingData(pd.DataFrame(cells), winds, []), 0, checkpoints=Path(folder))


def clock():
    if not on_gpu():
        return time.process_time()
    torch.cuda.synchronize()
    return time.perf_counter()


def frames_per_second(loop, frames, winds):
    torch.set_num_threads(1)
    loop(frames, winds, 2)
    start = clock()
    loop(frames, winds, STEPS)
    return STEPS * BATCH / (clock() - start)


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
        unit = "frames per s" if on_gpu() else "frames per CPU s"
        show(f"{SIDE} pixels, {title}", ours, "plain loop", plain, unit)


if __name__ == "__main__":
    main()
