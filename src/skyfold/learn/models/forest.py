"""Extra trees, kept as plain arrays so that a saved model outlives scikit-learn's internals."""

import numpy as np

from skyfold.learn.arrays import Array
from skyfold.learn.models.base import Learner

MOST_LEAVES = 2000
"""Leaves grow with the data past this many a tree, which bounds a saved model's size."""


class ExtraTrees(Learner):
    needs_scaling = True

    def fit(self, x: Array, y: Array, weight: Array, seed: int) -> None:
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
        roots, column = self.arrays["roots"], self.arrays["column"]
        x = x.astype(np.float32)
        nodes = np.tile(roots, len(x))
        moving = np.arange(len(nodes))
        while len(moving := moving[column[nodes[moving]] >= 0]):
            at = nodes[moving]
            right = x[moving // len(roots), column[at]] > self.arrays["threshold"][at]
            nodes[moving] = self.arrays["children"][at, right.view(np.int8)]
        return np.asarray(self.arrays["value"][nodes.reshape(len(x), -1)].mean(axis=1))
