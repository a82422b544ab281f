"""A linear model on Gaussian similarities to training rows."""

import numpy as np

from skyfold.learn.arrays import Array
from skyfold.learn.models.linear import Linear


class Kernel(Linear):
    """Kernel ridge or kernel logistic regression, on at most `landmarks` rows (Nyström)."""

    explains_itself = False
    usual_penalty = 0.3
    solver = "newton-cg"

    def fit(self, x: Array, y: Array, weight: Array, seed: int) -> None:
        """Draw the landmarks, and fit on whitened similarities to them."""
        from scipy.linalg import cholesky, solve_triangular

        landmarks = x[np.random.default_rng(seed).permutation(len(x))[: self.spec.landmarks]]
        if self.spec.pool > 1:
            landmarks = self._pooled(landmarks, x)
        gram = self._similarity(landmarks, landmarks) + 1e-6 * np.eye(len(landmarks))
        root = cholesky(gram, lower=True)
        similarity = self._similarity(x, landmarks).T
        embedded = solve_triangular(root, similarity, lower=True, overwrite_b=True).T
        centre = embedded.mean(axis=0)
        # The solver for classes iterates: centring saves it steps, and 32 bits half of each.
        embedded -= centre
        super().fit(embedded.astype(np.float32) if self.n_classes else embedded, y, weight, seed)
        self.arrays["offsets"] = self.arrays["offsets"] - centre @ self.arrays["slopes"]
        self.arrays["slopes"] = solve_triangular(root.T, self.arrays["slopes"])
        self.arrays["landmarks"] = landmarks

    def predict(self, x: Array) -> Array:
        """From each row's similarities to the landmarks."""
        return super().predict(self._similarity(x, self.arrays["landmarks"]))

    def _pooled(self, landmarks: Array, x: Array) -> Array:
        """Means of nearby rows in 16 bits, for a small model that holds no training row."""
        nearest = self._similarity(landmarks, x).argsort(axis=1)[:, -self.spec.pool :]
        return np.asarray(x[np.unique(np.sort(nearest), axis=0)].mean(axis=1), np.float16)

    def _similarity(self, x: Array, landmarks: Array) -> Array:
        x, landmarks = x.astype(float, copy=False), landmarks.astype(float, copy=False)
        closeness: Array = x @ (2 * landmarks.T)
        closeness -= np.einsum("ij,ij->i", x, x)[:, None]
        closeness -= np.einsum("ij,ij->i", landmarks, landmarks)
        closeness *= self.spec.gamma / x.shape[1]
        return np.asarray(np.exp(closeness, out=closeness))
