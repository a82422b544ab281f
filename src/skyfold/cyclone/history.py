"""What a storm's earlier frames add to a frame's own features."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skyfold.context import Context

HALF_LIVES_HOURS = (3, 12)
_SPAN_HOURS = (1 / 60, 1.0)
MAX_GAP_HOURS = 48
_FULL_HISTORY_HOURS = 3
_COLUMNS_AT_ONCE = 48  # bounds the memory of the intermediate arrays


def history_features(
    context: Context, hours: Sequence[float] = HALF_LIVES_HOURS, hindsight: bool = False
) -> pd.DataFrame:
    """Fading means of every feature over a frame and the earlier frames of its storm.

    `hours` are their half-lives. Without history a mean is the frame's own value.
    `history_weight` is then 0, and reaches 1 after about three hours of frames.
    With `hindsight` there are also means over the later frames.
    """
    features = context.features.select_dtypes("number")
    history = _fading_means(features, *_timeline(context, 1), hours, "past")
    if not hindsight:
        return history
    later = _fading_means(features, *_timeline(context, -1), hours, "next")
    return history.join(later.drop(columns="history_weight"))


def _fading_means(
    features: pd.DataFrame,
    order: NDArray[np.intp],
    gaps: NDArray[np.float64],
    hours: Sequence[float],
    label: str,
) -> pd.DataFrame:
    # Frames of one time, as from two satellites, share their span and their means.
    moment = np.cumsum(gaps > 0) - 1
    sizes = np.bincount(moment)
    last = (sizes.cumsum() - 1)[moment]
    # A frame counts for the time that it covers, so that a burst of frames does not dominate.
    covered = gaps[gaps > 0].clip(*_SPAN_HOURS).astype(np.float32)[moment, None]
    spans = covered / sizes.astype(np.float32)[moment, None]
    names = [f"{name}_{label}{half_life:g}h" for half_life in hours for name in features]
    history = np.empty((len(order), len(names) + 1), np.float32)
    blocks = np.split(history[:, :-1], len(hours), axis=1)
    for first in range(0, features.shape[1], _COLUMNS_AT_ONCE):
        columns = slice(first, first + _COLUMNS_AT_ONCE)
        own = features.iloc[:, columns].to_numpy(np.float32)[order]
        weights = spans * ~np.isnan(own)
        terms = np.hstack([weights * np.nan_to_num(own), weights])
        for block, half_life in zip(blocks, hours, strict=True):
            totals, total_weights = np.hsplit(_fading_sums(terms, gaps, half_life)[last], 2)
            with np.errstate(invalid="ignore"):
                block[order, columns] = totals / total_weights
    earlier = (_fading_sums(spans, gaps, max(hours))[last] - covered)[:, 0]
    earlier[np.isinf(gaps[gaps > 0])[moment]] = 0
    history[order, -1] = np.minimum(earlier / _FULL_HISTORY_HOURS, 1)
    return pd.DataFrame(history, features.index, [*names, "history_weight"], copy=False)


def _timeline(context: Context, direction: int) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The rows by storm and time, and the hours from the row before: infinite at a fresh start."""
    rows = context.rows
    if context.alone or not {"storm", "time"} <= set(rows):
        return np.arange(len(rows)), np.full(len(rows), np.inf)
    rows = rows.assign(time=direction * rows["time"]).sort_values(["storm", "time", "id"])
    gaps = rows.groupby("storm")["time"].diff().to_numpy(float) / 3600
    return rows.index.to_numpy(), np.where(gaps <= MAX_GAP_HOURS, gaps, np.inf)


def _fading_sums(
    values: NDArray[np.float32], gaps: NDArray[np.float64], half_life: float
) -> NDArray[np.float32]:
    """Running sums that halve every `half_life` hours. All storms take each step together."""
    kept = np.exp2(-gaps / half_life).astype(np.float32)[:, None]
    continues = np.append(np.isfinite(gaps), False)
    sums = values.copy()
    rows = np.flatnonzero(~continues[:-1])
    while (rows := rows[continues[rows + 1]] + 1).size:
        sums[rows] += kept[rows] * sums[rows - 1]
    return sums


PHRASES = {
    "{of}_past{hours}h": ("{of}: mean of recent frames (half-life {hours} h)", "{unit}"),
    "{of}_next{hours}h": ("{of}: mean of later frames (half-life {hours} h)", "{unit}"),
    "history_weight": ("How much history the frame has", "0 to 1"),
}
"""Each column in plain words, and its unit."""
