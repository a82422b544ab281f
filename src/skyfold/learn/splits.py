"""Which rows are held out together."""

import warnings

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.learn.arrays import Array
from skyfold.learn.forward import WARM_UP_FOLDS

DAY_SECONDS = 86_400
MOST_GROUPS = 1000
"""More are stratified in random bundles, since placing each takes half a millisecond."""


def held_out_units(rows: pd.DataFrame, series: str | None = None) -> pd.DataFrame:
    """A column per scheme that the rows allow, coarsest first, naming each row's unit.

    `rows` may have `time` (seconds), `group`, the user's `fold`, the row that it is a `copy` of,
    and the column that `series` names. No scheme of ours splits a group or parts copies.
    """
    units, linked = pd.DataFrame(index=rows.index), _linked(rows)
    if "fold" in rows:
        units["fold"] = rows["fold"]
    if series:
        units[series] = rows[series]
    if "time" in rows:
        numbers, day = np.unique((rows["time"] // DAY_SECONDS).to_numpy(int), return_inverse=True)
        days = pd.array(numbers.astype("datetime64[D]").astype(str), "str").take(day)
        if series:
            units["day"] = rows[series] + " " + days
        elif linked is not None:
            units["day"] = _join_linked_days(days, linked)
        else:
            units["day"] = days
    if "group" in rows:
        units["group"] = linked
    else:
        units["row"] = rows["copy"] if "copy" in rows else np.arange(len(rows))
    return units


def _linked(rows: pd.DataFrame) -> pd.Series | None:
    """What must stay together: groups, joined where they share copies."""
    if "group" not in rows:
        return rows.get("copy")
    groups = rows["group"].fillna("row " + rows.index.to_series().astype("str"))
    if "copy" not in rows:
        return groups
    return groups.groupby(_components(groups, rows["copy"])).transform("min")


def _components(names: Array | pd.Series, links: pd.Series) -> Array:
    """For each row, a number that all names share which are chained through their rows' links."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    name, distinct = pd.factorize(names, sort=True)
    first = pd.Series(name).groupby(pd.factorize(links)[0]).transform("min")
    graph = coo_array((np.ones(len(name)), (name, first)), shape=(len(distinct),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1][name])


def _join_linked_days(days: Array, groups: pd.Series) -> Array:
    """Days that share a group become one unit, named after the first of them."""
    day, names = pd.factorize(days, sort=True)
    component = np.zeros(len(names), int)
    component[day] = _components(days, groups)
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
    if "forward" in schemes:
        folds = _forward_folds(units["day"], rows["time"], known, schemes["forward"])
        rows = rows.assign(forward_unit=units["day"], forward_fold=folds)
    for scheme, most in ((name, count) for name, count in schemes.items() if name != "forward"):
        # Rows that cannot be judged may have taken whole units with them.
        if (count := min(most, units[scheme][known].nunique())) < 2:
            cause = f"only one {scheme} has labelled rows that can be judged"
            raise InputError(f"{cause}, so none can be held out")
        found = assign_folds(units[known], scheme, count, y[known].to_numpy() if classes else None)
        folds = pd.Series(found, rows.index[known]).reindex(rows.index)
        others = pd.Series(pd.factorize(units[scheme], sort=True)[0] % count)
        rows[f"{scheme}_unit"] = units[scheme]
        rows[f"{scheme}_fold"] = folds.groupby(units[scheme]).transform("first").fillna(others)
    rows["scored"] = known & ~is_warm_up(rows)
    return rows.astype({f"{scheme}_fold": int for scheme in schemes})


def _forward_folds(days: pd.Series, times: pd.Series, known: pd.Series, count: int) -> Array:
    """Runs of days in order. The first is cut in two, so that it has held-out predictions too."""
    spans = times[known].groupby(days[known]).agg(["min", "max"]).sort_values("min")
    # Days that share a group are one unit, and no run may end within it.
    starts = spans["min"][~(spans["min"] <= spans["max"].cummax().shift())]
    if len(starts) < 3:
        cause = "groups or copied rows link so many days that under 3 periods are left"
        raise InputError(f"'forward' cannot put the rows in order: {cause}")
    place = (np.searchsorted(starts // DAY_SECONDS, times // DAY_SECONDS, "right") - 1).clip(0)
    folds = place * min(count - 1, len(starts)) // len(starts) + 1
    first = times[(folds == 1) & known].sort_values(kind="stable").index
    if len(first) < WARM_UP_FOLDS:
        raise InputError("'forward' needs at least two labelled rows in its first days")
    folds[first[: len(first) // 2]] = 0
    return np.asarray(folds)


def is_warm_up(rows: pd.DataFrame) -> Array:
    """The rows that `forward` only trains on."""
    folds = rows["forward_fold"] if "forward_fold" in rows else np.full(len(rows), WARM_UP_FOLDS)
    return np.asarray(folds < WARM_UP_FOLDS)


def training_side(scheme: str, folds: Array, fold: int) -> Array:
    """The rows that may be learned from to predict a fold."""
    earlier = folds < max(fold, WARM_UP_FOLDS) if scheme == "forward" else True
    return np.asarray((folds != fold) & earlier)


def weights_of(rows: pd.DataFrame) -> Array | None:
    """The user's row weights, if there are any."""
    return rows["weight"].to_numpy() if "weight" in rows else None


def assign_folds(units: pd.DataFrame, scheme: str, n_folds: int, classes: Array | None) -> Array:
    """The fold of each row, from 0 to `n_folds` - 1, each with at least one unit."""
    unit, names = pd.factorize(units[scheme], sort=True)
    if scheme == "day" == units.columns.drop("fold", errors="ignore")[0]:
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
        of_unit = classes[np.unique(unit, return_index=True)[1]]
        order = order[np.argsort(of_unit[order], kind="stable")]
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
