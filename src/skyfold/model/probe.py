"""Noticing that feature code has changed, by what it computes on a small stored input.

A hash of the code would refuse every later release. This refuses only code with other results.
"""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.learn.encoding import array_columns
from skyfold.settings import some

_INPUTS, _EXPECTED = "inputs", "features.parquet"
_OF_RANGE, _OF_SIZE, _LEAST = 1e-3, 3e-5, 1e-5
"""How far a feature may be off, which is more than processors and libraries differ."""

Measure = Callable[[list[Path]], pd.DataFrame]


def write_probe(folder: Path, inputs: Path, measure: Measure) -> None:
    """Keep a layout's probe, with the features that it has today."""
    shutil.copytree(inputs, folder / _INPUTS)
    measure(sorted((folder / _INPUTS).iterdir())).to_parquet(folder / _EXPECTED)


def check_probe(folder: Path, measure: Measure) -> None:
    """Refuse the model if the probe's features are no longer what they were."""
    expected = pd.read_parquet(folder / _EXPECTED)
    found = measure(sorted((folder / _INPUTS).glob("[!.]*")))
    arrays = array_columns(expected)
    changed = [
        name
        for name in expected
        if name not in found or not _agree(expected[name], found[name], name in arrays)
    ]
    if changed:
        cause = f"the code of its features has changed: {some(changed, 3)} no longer come out"
        advice = "train it again, or restore that code"
        raise InputError(f"{folder.parent}: {cause} as in training; {advice}")


def _agree(before: pd.Series, now: pd.Series, is_array: bool) -> bool:
    if is_array:
        # The last digit of any number may differ, but then most bytes still agree.
        old, new = (np.frombuffer(b"".join(cells), np.uint8) for cells in (before, now))
        return len(old) == len(new) and bool(np.mean(old == new) > 0.7)
    if len(before) != len(now) or not pd.api.types.is_numeric_dtype(before):
        return bool(before.astype("str").equals(now.astype("str")))
    old, new = before.to_numpy(float), now.to_numpy(float)
    known = np.nan_to_num(old[np.isfinite(old)] if np.isfinite(old).any() else 0)
    slack = max(_OF_RANGE * np.ptp(known), _OF_SIZE * np.abs(known).max(), _LEAST)
    return bool(np.allclose(old, new, rtol=0, atol=slack, equal_nan=True))
