"""One table of a recipe and its variants, with paired intervals."""

from typing import Any

import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.metrics import headline_metric, paired_difference, score


def compare_variants(
    predictions: list[tuple[str, dict[str, Array]]], rows: pd.DataFrame, classes: list[str]
) -> pd.DataFrame:
    """From each one's title and held-out predictions by scheme. The first is the reference."""
    y, metric, table = rows["y"].to_numpy(), headline_metric(bool(classes)), []
    for title, by_scheme in predictions:
        for scheme, predicted in by_scheme.items():
            units = pd.factorize(rows[f"{scheme}_unit"], sort=True)[0]
            reference = predictions[0][1][scheme]
            estimates = {
                "score": score(y, predicted, classes, units)[metric],
                "difference": paired_difference(y, predicted, reference, bool(classes), units),
            }
            line: dict[str, Any] = {"variant": title, "scheme": scheme, "metric": metric}
            for name, estimate in estimates.items():
                keys = (name, f"{name}_low", f"{name}_high")
                line |= zip(keys, [estimate["value"], *estimate["interval"]], strict=True)
            table.append(line)
    return pd.DataFrame(table)
