"""Weights and synthetic rows for rare classes."""

import numpy as np

from skyfold.learn.arrays import Array
from skyfold.learn.encoding import fit_scaling, scale
from skyfold.learn.spec import ModelSpec

NEIGHBOURS = 5


def row_weights(y: Array, spec: ModelSpec, classes: list[str]) -> Array:
    """Weights with a mean of one. A label of -1 stands for "any other class"."""
    _, position, counts = np.unique(y, return_inverse=True, return_counts=True)
    by_class = counts**-spec.balance * (1 + spec.rarity * np.log(counts.max() / counts))
    chosen = np.array([*(spec.class_weights.get(name, 1.0) for name in classes), 1.0])
    weight = by_class[position] * chosen[y]
    return np.asarray(weight / weight.mean())


def oversample(x: Array, y: Array, n_numbers: int, method: str, seed: int) -> tuple[Array, Array]:
    """Add synthetic rows until each class about matches the largest.

    Columns from `n_numbers` on are indicators. A class that the method cannot serve (a single
    row, or for ADASYN no neighbour of another class) stays as it is.
    """
    from imblearn.over_sampling import ADASYN, SMOTE, SMOTENC, BorderlineSMOTE

    if not n_numbers:
        return x, y
    scaling = fit_scaling(x, "standard")
    scaling["mean"][n_numbers:], scaling["spread"][n_numbers:] = 0, 1
    scaled = scale(x, scaling)
    labels, counts = np.unique(y, return_counts=True)
    all_x, all_y = [x], [y]
    for label, count in zip(labels, counts, strict=True):
        if not 1 < count < counts.max():
            continue
        k = min(NEIGHBOURS, int(count) - 1)
        common = {"sampling_strategy": {label: int(counts.max())}, "random_state": seed}
        if method == "adasyn":
            sampler = ADASYN(n_neighbors=k, **common)
        elif method == "borderline":
            sampler = BorderlineSMOTE(k_neighbors=k, m_neighbors=min(10, len(y) - 1), **common)
        elif n_numbers < x.shape[1]:
            sampler = SMOTENC(list(range(n_numbers, x.shape[1])), k_neighbors=k, **common)
        else:
            sampler = SMOTE(k_neighbors=k, **common)
        try:
            made = sampler.fit_resample(scaled, y)[0][len(y) :]
        except (RuntimeError, ValueError):
            if method != "adasyn":
                raise
            continue
        made[:, n_numbers:] = made[:, n_numbers:].round()
        all_x.append((made * scaling["spread"] + scaling["mean"]).astype(np.float32))
        all_y.append(np.full(len(made), label))
    return np.vstack(all_x), np.concatenate(all_y)
