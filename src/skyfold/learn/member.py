"""One fitted model, from feature table to predictions, and its folder on disk."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Self

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.learn.arrays import Array
from skyfold.learn.embedding import Embedding
from skyfold.learn.encoding import Encoder, fit_scaling, matching, scale, varying_columns
from skyfold.learn.kinds import ALL_KINDS, EMBEDDING
from skyfold.learn.models.base import Fitting, Learner
from skyfold.learn.models.constant import Constant
from skyfold.learn.models.linear import Linear
from skyfold.learn.spec import SAVED, ModelSpec

BATCH_ROWS = 2048
IMPORTANCE = "importance.json"
"""Beside a saved member: the share of each feature in its output."""

_TRANSFORMS: dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]] = {
    "none": (np.asarray, np.asarray),
    "sqrt": (np.sqrt, lambda root: np.maximum(root, 0) ** 2),
    "log": (np.log, np.exp),
}


@dataclass
class Member:
    """A learner with its encoding, scaling and transform of the target."""

    spec: ModelSpec
    encoder: Encoder
    n_classes: int
    """The task's number of classes; 0 for a number."""
    outputs: list[int] = field(default_factory=list)
    """The task's class for each of the learner's; -1 is left out. Unseen classes get zero."""
    scaling: dict[str, Array] = field(default_factory=dict)
    learner: Learner = field(init=False)
    trend: Learner | None = None
    """A ridge under the learner, which then fits its residual: trees alone cannot extrapolate."""
    embedding: Embedding | None = None
    origin: float = 0.0
    unit: float = 1.0
    """A number far from zero, tiny or huge is fitted less `origin` and in this unit."""

    def fit(self, x: Array, y: Array, weight: Array, seed: int, fitting: Fitting) -> Self:
        """Fit an encoded matrix. Where nothing varies, the learner is a constant."""
        if self.n_classes:
            present, y = np.unique(y, return_inverse=True)
            self.outputs = present.tolist()
        else:
            if self.spec.kind == "constant" and self.spec.value is not None:
                # The value is in the target's units, so it must not be transformed back.
                self.spec = self.spec.model_copy(update={"transform": "none"})
            y = self._transformed(y)
            spread = y.std()
            extreme = spread and not (1e-2 < spread < 1e4 and abs(y.mean()) < 1e3 * spread)
            # A network takes the logarithm of its target, and a given constant is in its units.
            if extreme and not self.encoder.arrays and self.spec.value is None:
                self.origin, self.unit = float(y.mean()), float(spread)
                y = (y - self.origin) / self.unit
        if not np.ptp(y) or not varying_columns(x).any():
            self.spec = ModelSpec(
                kind="constant", transform=self.spec.transform, value=self.spec.value
            )
        self._build()
        if self.learner.needs_scaling or self.trend:
            self.scaling = fit_scaling(x, self.spec.scale)
        if self.trend:
            y = y - self._fit_trend(self.trend, x, y, weight)
        self.learner.fitting = fitting
        self.learner.fit(self.learner_input(x), y, weight, seed)
        return self

    def predict(self, table: pd.DataFrame) -> Array:
        """A column per class of the task, or one of numbers."""
        if self.learner.reads_ids:
            return self.learner.predict(table.index.to_numpy())
        return self.predict_matrix(self.matrix(table))

    def matrix(self, table: pd.DataFrame) -> Array:
        """The table, encoded."""
        return self.encoder.transform(self.embedding.appended(table) if self.embedding else table)

    def predict_matrix(self, x: Array) -> Array:
        """As `predict`, from an encoded table."""
        starts = range(0, len(x), BATCH_ROWS)
        out = np.vstack([self._predict_batch(x[start : start + BATCH_ROWS]) for start in starts])
        if not self.n_classes:
            return _TRANSFORMS[self.spec.transform][1](self.origin + self.unit * out)
        placed = np.zeros((len(x), self.n_classes + 1))
        placed[:, self.outputs] = out
        return placed[:, :-1]

    def learner_input(self, x: Array) -> Array:
        """The matrix, scaled if the learner needs that."""
        return scale(x, self.scaling) if self.learner.needs_scaling else x

    def save(self, folder: Path) -> None:
        """Write JSON, plain arrays and the learner's own files."""
        folder.mkdir(parents=True, exist_ok=True)
        about = {
            "spec": self.spec.model_dump(),
            "encoder": asdict(self.encoder),
            "n_classes": self.n_classes,
            "outputs": self.outputs,
            "origin": self.origin,
            "unit": self.unit,
            "embedded": bool(self.embedding),
        }
        (folder / "member.json").write_text(json.dumps(about))
        np.savez(folder / "scaling.npz", allow_pickle=False, **self.scaling)
        self.learner.save(folder)
        if self.trend:
            (folder / "trend").mkdir()
            self.trend.save(folder / "trend")
        if self.embedding:
            self.embedding.save(folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read what `save` wrote."""
        about = json.loads((folder / "member.json").read_text())
        spec = ModelSpec.model_validate(about["spec"], context=SAVED)
        encoder = Encoder(**about["encoder"])
        with np.load(folder / "scaling.npz") as scaling:
            member = cls(spec, encoder, about["n_classes"], about["outputs"], dict(scaling))
        member.origin, member.unit = about["origin"], about["unit"]
        member._build()
        member.learner.load(folder)
        if member.trend:
            member.trend.load(folder / "trend")
        if about.get("embedded"):
            member.embedding = embedding = resolve_name(EMBEDDING)()
            embedding.load(folder)
        return member

    def _build(self) -> None:
        self.learner = resolve_name(ALL_KINDS[self.spec.kind].learner)(self.spec, len(self.outputs))
        if self.spec.trend and not isinstance(self.learner, Constant):
            self.trend = Linear(ModelSpec(kind="ridge", penalty=self.spec.trend), 0)

    def _fit_trend(self, trend: Learner, x: Array, y: Array, weight: Array) -> Array:
        chosen = matching(self.encoder.sources, self.spec.trend_columns or ["*"])
        scaled = scale(x[:, chosen], {name: part[chosen] for name, part in self.scaling.items()})
        trend.fit(scaled, y, weight, 0)
        fitted = trend.predict(scaled)[:, 0]
        slopes = np.zeros((x.shape[1], 1))
        slopes[chosen] = trend.arrays["slopes"]
        trend.arrays["slopes"] = slopes
        return fitted

    def _transformed(self, y: Array) -> Array:
        with np.errstate(all="ignore"):
            transformed = _TRANSFORMS[self.spec.transform][0](y)
        if not np.isfinite(transformed).all():
            raise InputError(f"transform '{self.spec.transform}' cannot take the label {y.min():g}")
        return transformed

    def _predict_batch(self, x: Array) -> Array:
        out = self.learner.predict(self.learner_input(x))
        return out + self.trend.predict(scale(x, self.scaling)) if self.trend else out
