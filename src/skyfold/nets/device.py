"""Where networks run, and in what precision."""

import gc
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import cast

import numpy as np
import torch
from torch import nn

from skyfold.learn.arrays import Array


@cache
def device() -> torch.device:
    """A CUDA GPU if there is one, else the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def on_gpu() -> bool:
    """Whether networks run on a GPU."""
    return device().type == "cuda"


def pixels_at_once() -> int:
    """A batch that keeps a GPU busy, or that stays in a CPU's cache."""
    return 4_000_000 if on_gpu() else 125_000


def sent(values: Array) -> torch.Tensor:
    """On the device. A copy from pinned memory does not wait for the GPU's earlier work."""
    tensor = torch.from_numpy(values)
    return tensor.pin_memory().to(device(), non_blocking=True) if on_gpu() else tensor


def mixed_precision(training: bool) -> torch.autocast:
    """Half precision for training on a GPU. Predictions keep full precision, to match a CPU's."""
    return torch.autocast(device().type, enabled=training and on_gpu(), cache_enabled=False)


def replayed(network: nn.Module, sample: torch.Tensor) -> Callable[[torch.Tensor], torch.Tensor]:
    """The network's training pass, for batches shaped like `sample`.

    A GPU replays a small one as a CUDA graph, since launching its kernels takes most of the time.
    """
    if not on_gpu() or sample.numel() > pixels_at_once():
        return network
    # PyTorch captures on a stream of its own, and then warns of that.
    warnings.filterwarnings("ignore", "The AccumulateGrad node's stream")
    gc.collect()  # An earlier network's graph holds its memory until then.
    # The wrapper takes the graph, so that the network itself still predicts batches of any size.
    return cast(nn.Module, torch.cuda.make_graphed_callables(nn.Sequential(network), (sample,)))


@contextmanager
def repeatable() -> Iterator[None]:
    """Sums have one order, whatever the cores or the GPU's timing, and floats keep all 32 bits."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False):
            yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Repeatable inside, and with the caller's random state as it was afterwards."""
    with repeatable(), torch.random.fork_rng([device()] if on_gpu() else []):
        torch.manual_seed(seed)
        yield


def in_batches(apply: Callable[[Array], torch.Tensor], rows: Array, size: int) -> Array:
    """Apply a network to some rows at a time."""
    with repeatable(), torch.inference_mode():
        parts = [apply(rows[at : at + size]).cpu().numpy() for at in range(0, len(rows), size)]
    return np.concatenate(parts, dtype=float)
