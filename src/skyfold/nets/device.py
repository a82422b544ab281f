"""Where networks run, and in what precision."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
import torch

from skyfold.learn.arrays import Array


@cache
def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def on_gpu() -> bool:
    return device().type == "cuda"


def mixed_precision() -> torch.autocast:
    """Half precision on a GPU. On a CPU it does nothing."""
    return torch.autocast(device().type, enabled=on_gpu())


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums then have one order, so that results do not depend on the number of cores."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Repeatable inside, and with the caller's random state as it was afterwards."""
    with one_thread(), torch.random.fork_rng([device()] if on_gpu() else []):
        torch.manual_seed(seed)
        yield


def in_batches(apply: Callable[[Array], torch.Tensor], rows: Array, size: int) -> Array:
    with one_thread(), torch.inference_mode():
        parts = [apply(rows[at : at + size]).cpu().numpy() for at in range(0, len(rows), size)]
    return np.concatenate(parts, dtype=float)
