"""Let tracks that fly together pool their predictions."""

import numpy as np
import pandas as pd

from skyfold.radar.neighbours import FLOCK, Sightings
from skyfold.radar.segments import Floats

COMPANION_WEIGHT = 2.0
"""How much a neighbour at the same spot with the same prediction counts, against the track's 1."""
AGREEMENT_POWER = 5
LEAST_PROBABILITY = 1e-6


def flock_consensus(probabilities: Floats, rows: pd.DataFrame) -> Floats:
    """The geometric mean of each row's class probabilities and those of its neighbours.

    A neighbour counts less the less its prediction agrees, so that a falcon that crosses a flock
    of gulls stays a falcon. Rows without neighbours are returned unchanged.

    All rows must be predicted without the labels of any of them: pass one fold at a time.
    """
    pooled = np.array(probabilities, dtype=np.float64)
    sightings = Sightings.of(rows)
    if len(sightings) < 2:
        return pooled
    own = np.maximum(pooled[sightings.index], LEAST_PROBABILITY)
    links = sightings.links(FLOCK)
    counts = np.diff(links.indptr)
    overlap = np.zeros(links.nnz)  # the Bhattacharyya coefficient of each linked pair
    for root in np.sqrt(own.T, order="C"):
        overlap += np.repeat(root, counts) * root[links.indices]
    links.data = COMPANION_WEIGHT * links.data * overlap**AGREEMENT_POWER

    logs = np.log(own)
    mean = np.exp((links @ logs + logs) / (1 + links.sum(axis=1))[:, None])[counts > 0]
    pooled[sightings.index[counts > 0]] = mean / mean.sum(axis=1, keepdims=True)
    return pooled
