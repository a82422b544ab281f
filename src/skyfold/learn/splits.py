"""Which rows are held out together."""

import warnings

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.learn.arrays import Array

DAY_SECONDS = 86_400
MOST_GROUPS = 1000
"""More are stratified in random bundles, since placing each takes half a millisecond."""


def held_out_units(rows: pd.DataFrame, series: str | None = None) -> pd.DataFrame:
    """A column per scheme that the rows allow, coarsest first, naming each row's unit.

    `rows` may have `time` (seconds), `group`, and the column that `series` names. No scheme splits
    a group.
    """
    units = pd.DataFrame(index=rows.index)
    if "group" in rows:
        rows = rows.assign(
            group=rows["group"].fillna("row " + rows.index.to_series().astype("str"))
        )
    if series:
        units[series] = rows[series]
    if "time" in rows:
        numbers, day = np.unique((rows["time"] // DAY_SECONDS).to_numpy(int), return_inverse=True)
        days = pd.array(numbers.astype("datetime64[D]").astype(str), "str").take(day)
        if series:
            units["day"] = rows[series] + " " + days
        elif "group" in rows:
            units["day"] = _join_linked_days(days, rows["group"])
        else:
            units["day"] = days
    if "group" in rows:
        units["group"] = rows["group"]
    else:
        units["row"] = np.arange(len(rows))
    return units


def _join_linked_days(days: Array, groups: pd.Series) -> Array:
    """Days that share a group become one unit, named after the first of them."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    day, names = pd.factorize(days, sort=True)
    first_day = pd.Series(day).groupby(pd.factorize(groups)[0]).transform("min")
    links = coo_array((np.ones(len(day)), (day, first_day)), shape=(len(names), len(names)))
    _, component = connected_components(links, directed=False)
    joined = pd.Series(names).groupby(component).transform("min")
    extra = np.bincount(component)[component] - 1
    unit = np.where(extra > 0, joined + " +" + extra.astype(str), joined)
    # Two units left over from chained days are mostly one giant and one scrap: too few.
    too_few = extra.any() and component.max() < 2
    return np.asarray(np.full(len(day), "linked days") if too_few else unit[day])


def with_folds(
    rows: pd.DataFrame, schemes: dict[str, int], classes: list[str], series: str | None
) -> pd.DataFrame:
    """The rows with `y`, `labelled`, and each scheme's unit and fold.

    Only labelled rows shape the folds. Any other goes with its unit, or else to some fold.
    """
    units, known = held_out_units(rows, series), rows["label"].notna()
    y = pd.Series(pd.Index(classes).get_indexer(rows["label"])) if classes else rows["label"]
    rows = rows.assign(y=y, labelled=known)
    for scheme, most in schemes.items():
        # Rows that cannot be judged may have taken whole units with them.
        if (count := min(most, units[scheme][known].nunique())) < 2:
            cause = f"only one {scheme} has labelled rows that can be judged"
            raise InputError(f"{cause}, so none can be held out")
        found = assign_folds(units[known], scheme, count, y[known].to_numpy() if classes else None)
        folds = pd.Series(found, rows.index[known]).reindex(rows.index)
        others = pd.Series(pd.factorize(units[scheme], sort=True)[0] % count)
        rows[f"{scheme}_unit"] = units[scheme]
        rows[f"{scheme}_fold"] = folds.groupby(units[scheme]).transform("first").fillna(others)
    return rows.astype({f"{scheme}_fold": int for scheme in schemes})


def assign_folds(units: pd.DataFrame, scheme: str, n_folds: int, classes: Array | None) -> Array:
    """The fold of each row, from 0 to `n_folds` - 1, each with at least one unit."""
    unit, names = pd.factorize(units[scheme], sort=True)
    if scheme == "day" == units.columns[0]:
        # Neighbouring days resemble each other, so a fold takes a run of them.
        return np.asarray(unit * n_folds // len(names))
    if scheme == "group" and classes is not None and np.bincount(classes).max() >= n_folds:
        folds = _stratified_group_folds(unit, classes, n_folds)
        if len(np.unique(folds)) == n_folds:
            return folds
    order = np.arange(len(names))
    if scheme in ("group", "row"):
        order = np.random.default_rng(0).permutation(order)
    if scheme == "row" and classes is not None:
        order = order[np.argsort(classes[order], kind="stable")]
    return np.asarray(np.argsort(order)[unit] % n_folds)


def _stratified_group_folds(unit: Array, classes: Array, n_folds: int) -> Array:
    from sklearn.model_selection import StratifiedGroupKFold

    if unit.max() >= (most := max(MOST_GROUPS, n_folds)):
        unit = (np.random.default_rng(0).permutation(unit.max() + 1) % most)[unit]
    folds = np.zeros(len(unit), int)
    splitter = StratifiedGroupKFold(n_folds, shuffle=True, random_state=0)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        for fold, (_, held_out) in enumerate(splitter.split(unit, classes, unit)):
            folds[held_out] = fold
    return folds
