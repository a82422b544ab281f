"""One table of a recipe and its variants, with paired intervals."""

from typing import Any

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.choosing import choose
from skyfold.learn.metrics import paired_difference, score
from skyfold.learn.splits import weights_of
from skyfold.model.held_out import Fits


def compare_variants(
    predictions: list[tuple[str, dict[str, Array]]], rows: pd.DataFrame, fits: Fits
) -> pd.DataFrame:
    """From each one's title and predictions of all rows, by scheme. The first is the reference."""
    at, metric, table = rows["scored"].to_numpy(), fits.metric, []
    y, weight = rows["y"].to_numpy()[at], weights_of(rows[at])
    choices = {}
    for scheme in fits.schemes:
        every = np.stack([by_scheme[scheme] for _, by_scheme in predictions])
        choices[scheme] = choose(fits.as_held_out(scheme, rows, every, every), at)
    for title, by_scheme in predictions:
        for scheme, found in by_scheme.items():
            units = pd.factorize(rows[f"{scheme}_unit"][at], sort=True)[0]
            predicted, reference = found[at], predictions[0][1][scheme][at]
            estimates = {
                "score": score(y, predicted, fits.classes, units, metric, weight)[metric],
                "difference": paired_difference(y, predicted, reference, metric, units, weight),
            }
            line: dict[str, Any] = {"variant": title, "scheme": scheme, "metric": metric}
            for name, estimate in estimates.items():
                keys, ends = (name, f"{name}_low", f"{name}_high"), estimate["interval"]
                line |= zip(keys, [estimate["value"], *(ends or [np.nan] * 2)], strict=True)
            table.append(line | {"nested": choices[scheme].nested, "naive": choices[scheme].naive})
    return pd.DataFrame(table)
