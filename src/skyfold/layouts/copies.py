"""Finding rows that are copies of each other, so that no fold parts them."""

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array

_SPARE_BITS = 2
_SAME_LABEL = 0.85


def originals(features: pd.DataFrame, labels: pd.Series) -> Array | None:
    """For each row, the first with the same features; None if no row is a copy.

    Rows that agree in a few coarse columns do so by chance, and are no copies.
    """
    same = pd.factorize(pd.util.hash_pandas_object(features, index=False))[0]
    first = np.unique(same, return_index=True)[1]
    if len(first) == len(features):
        return None
    distinct, bits = features.iloc[first], np.zeros(len(first))
    for _, column in distinct.items():
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        counts = np.bincount(codes)[codes]
        # A value of its own that fills many digits is rarer than its count can tell.
        is_fine = column.dtype.kind == "f" and column.nunique() > 0.9 * len(first) > 9
        bits -= np.log2(counts / len(first)) * np.where(is_fine & (counts == 1), 2, 1)
    is_copy = (bits > np.log2(len(features)) + _SPARE_BITS + np.log2(len(first)) / 2)[same]
    # Coarser rows are copies too if their cells are sparse, and the repeats share their labels.
    label, repeats = pd.factorize(labels)[0], first[same] != np.arange(len(same))
    alike = (label == label[first[same]])[repeats].mean()
    if np.median(bits) > np.log2(len(first)) + _SPARE_BITS and alike > _SAME_LABEL:
        is_copy[:] = True
    found = np.where(is_copy, first[same], np.arange(len(features)))
    return found if (found != np.arange(len(features))).any() else None
