"""Ridge regression, and its counterpart for classes: penalised logistic regression."""

import numpy as np

from skyfold.learn.arrays import Array
from skyfold.learn.models.base import Learner, softmax


class Linear(Learner):
    """A linear model with an L2 penalty."""

    explains_itself = True
    needs_scaling = True
    usual_penalty = 10.0
    """For classes. For a number, ridge chooses its own by leave-one-out."""
    solver = "lbfgs"

    def fit(self, x: Array, y: Array, weight: Array, seed: int) -> None:
        """Solve with scikit-learn, and keep the slopes and offsets."""
        # Imported here because it takes over a second, and predicting needs none of it.
        from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV

        penalty = self.spec.penalty
        if self.n_classes:
            model = LogisticRegression(
                C=1 / (penalty or self.usual_penalty), solver=self.solver, max_iter=500
            )
        elif penalty or self.spec.positive:
            model = Ridge(alpha=penalty or 1, positive=self.spec.positive)
        else:
            model = RidgeCV(alphas=np.logspace(-2, 3, 20))
        model.fit(x, y, sample_weight=weight)
        slopes, offsets = np.atleast_2d(model.coef_).T, np.atleast_1d(model.intercept_)
        if self.n_classes == 2:
            slopes, offsets = slopes * [0, 1], offsets * [0, 1]
        self.arrays = {"slopes": slopes, "offsets": offsets}

    def predict(self, x: Array) -> Array:
        """Probabilities, or one column of numbers."""
        scores: Array = x @ self.arrays["slopes"] + self.arrays["offsets"]
        return softmax(scores) if self.n_classes else scores

    def contributions(self, x: Array) -> Array:
        """Against the scaled row of zeros: the training mean, or the median if by quantiles."""
        weights = np.vstack([self.arrays["slopes"], self.arrays["offsets"]])
        return np.asarray(np.c_[x, np.ones(len(x))][:, None] * weights.T)
