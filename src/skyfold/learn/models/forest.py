"""Extra trees, kept as plain arrays so that a saved model outlives scikit-learn's internals."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from skyfold.learn.arrays import Array
from skyfold.learn.models.base import Learner

MOST_LEAVES = 2000
"""Leaves grow with the data past this many a tree, which bounds a saved model's size."""

_WALKERS = 20_000
"""Rows times trees that are walked together: few enough to stay in the CPU's cache."""
_STEPS_PER_CHECK = 5


class ExtraTrees(Learner):
    """Extremely randomised trees."""

    needs_scaling = True

    def fit(self, x: Array, y: Array, weight: Array, seed: int) -> None:
        """Grow them with scikit-learn, and keep their nodes."""
        from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

        forest = (ExtraTreesClassifier if self.n_classes else ExtraTreesRegressor)(
            n_estimators=self.spec.trees,
            max_depth=self.spec.depth,
            min_samples_leaf=max(self.spec.min_leaf or 1, len(x) // (2 * MOST_LEAVES)),
            max_features=self.spec.column_share,
            random_state=seed,
        ).fit(np.asfortranarray(x, dtype=np.float32), y, sample_weight=weight)
        trees = [estimator.tree_ for estimator in forest.estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        children = np.vstack([np.c_[tree.children_left, tree.children_right] for tree in trees])
        self.arrays = {
            "roots": roots,
            "children": (children + np.repeat(roots, sizes)[:, None]).astype(np.int32),
            "column": np.concatenate([tree.feature for tree in trees]).astype(np.int32),
            "threshold": np.concatenate([tree.threshold for tree in trees]),
            "value": np.vstack([tree.value[:, 0] for tree in trees]),
        }

    def predict(self, x: Array) -> Array:
        """The mean of the leaves that each row reaches."""
        roots, value = self.arrays["roots"], self.arrays["value"]
        cells = x.astype(np.float32).ravel()
        rows = np.arange(len(x)) * x.shape[1]
        total = np.zeros((len(x), value.shape[1]))
        for some in np.array_split(roots, min(len(roots), 1 + len(x) * len(roots) // _WALKERS)):
            leaves = self._walk.leaves(cells, np.tile(rows, len(some)), np.repeat(some, len(x)))
            for reached in leaves.reshape(len(some), -1):
                total += value.take(reached, axis=0)
        return total / len(roots)

    @cached_property
    def _walk(self) -> "_Walk":
        column, threshold = self.arrays["column"], self.arrays["threshold"]
        inner, single = column >= 0, threshold.astype(np.float32)
        return _Walk(
            inner,
            column.clip(0).astype(np.intp),
            # Rounded down, a threshold splits 32-bit values as it did before.
            np.where(single > threshold, np.nextafter(single, np.float32("-inf")), single),
            np.where(inner, self.arrays["children"].T, np.arange(len(column))).T.ravel(),
        )


class _Walk(NamedTuple):
    """The nodes, with each leaf as its own child, so that a step needs no test for the end."""

    inner: Array
    column: Array
    threshold: Array
    children: Array

    def leaves(self, cells: Array, rows: Array, nodes: Array) -> Array:
        """Where each walker ends. `rows` says where its row starts in `cells`."""
        leaves, walkers = nodes.copy(), np.arange(len(nodes))
        while len(nodes):
            for _ in range(_STEPS_PER_CHECK):
                right = cells.take(rows + self.column.take(nodes)) > self.threshold.take(nodes)
                nodes = self.children.take(2 * nodes + right)
            leaves[walkers] = nodes
            moving = np.flatnonzero(self.inner.take(nodes))
            walkers, rows, nodes = walkers.take(moving), rows.take(moving), nodes.take(moving)
        return leaves
