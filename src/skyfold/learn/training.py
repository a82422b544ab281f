"""Fitting one model on the training side of a fold."""

import logging
from dataclasses import dataclass, field, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Self

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.embedding import Embedding
from skyfold.learn.encoding import Encoder, array_columns, matching
from skyfold.learn.imbalance import oversample, row_weights
from skyfold.learn.kinds import EMBEDDING, NETWORKS
from skyfold.learn.member import Member
from skyfold.learn.models.base import Fitting
from skyfold.learn.spec import ModelSpec, Role


@dataclass(frozen=True)
class TrainingData:
    """Labelled rows. `lone` and each of `copies` hold the same rows in another form."""

    table: pd.DataFrame
    y: Array
    classes: list[str]
    lone: pd.DataFrame | None = None
    copies: list[pd.DataFrame] = field(default_factory=list)
    unlabelled: pd.DataFrame | None = None
    groups: pd.Series | None = None
    """The series of each row, by the table's index."""
    weights: pd.Series | None = None
    """The user's weight of each row, by the same index."""

    def take(self, rows: Array) -> Self:
        """Only these rows, in every form, so that nothing of a held-out row stays behind."""
        return replace(
            self,
            table=self.table[rows],
            y=self.y[rows],
            lone=None if self.lone is None else self.lone[rows],
            copies=[copy[rows] for copy in self.copies],
        )


def train(
    spec: ModelSpec,
    data: TrainingData,
    seed: int,
    role: Role = "whole",
    checkpoints: Path | None = None,
) -> Member:
    """Fit one model with one seed, after adding the rows and weights that it asks for."""
    embedding = _fit_embedding(spec, data, seed, checkpoints)
    parts = [(data.table, data.y), *_extra_rows(spec, data, seed)]
    if embedding:
        parts = [(embedding.appended(table), labels) for table, labels in parts if len(table)]
    encoder = _fit_encoder(spec, parts[0][0])
    member = Member(spec, encoder, len(data.classes), embedding=embedding)
    x = np.vstack([encoder.transform(table) for table, _ in parts])
    y = np.concatenate([labels for _, labels in parts])
    own = np.ones(len(y))
    if data.weights is not None:
        own = np.concatenate([data.weights.reindex(table.index) for table, _ in parts])
        own = np.nan_to_num(own / (np.nanmean(own) or 1), nan=1).clip(1e-9)
    if not data.classes:
        groups = None
        if data.groups is not None:
            groups = np.concatenate([data.groups[table.index] for table, _ in parts])
        return member.fit(x, y, own, seed, Fitting(groups, checkpoints))

    dominant = y == np.bincount(data.y).argmax()
    if role == "gate":
        y = np.where(dominant, y, -1)
    elif role == "rest" and not dominant.all():
        x, y, own = x[~dominant], y[~dominant], own[~dominant]
    if spec.resample != "none":
        x, y = oversample(x, y, len(encoder.numbers), spec.resample, seed)
    weight = row_weights(y, spec, data.classes) * np.r_[own, np.ones(len(y) - len(own))]
    return member.fit(x, y, weight, seed, Fitting())


def _fit_encoder(spec: ModelSpec, table: pd.DataFrame) -> Encoder:
    table = table.loc[:, matching(table.columns, spec.columns) if spec.columns else slice(None)]
    return Encoder([], {}, array_columns(table)) if spec.kind in NETWORKS else Encoder.fit(table)


def _fit_embedding(
    spec: ModelSpec, data: TrainingData, seed: int, checkpoints: Path | None
) -> Embedding | None:
    if spec.kind in (*NETWORKS, "constant") or not (columns := array_columns(data.table)):
        return None
    embedding: Embedding = resolve_name(EMBEDDING)()
    cells = data.table[columns[0]].to_numpy()
    embedding.fit(cells, data.y, spec.embedding_steps, seed, checkpoints)
    return embedding


def _extra_rows(spec: ModelSpec, data: TrainingData, seed: int) -> list[tuple[pd.DataFrame, Array]]:
    extra = []
    if spec.augment:
        wanted = spec.augment.classes or data.classes
        chosen = np.isin(data.classes, wanted)[data.y]
        extra += [(copy[chosen], data.y[chosen]) for copy in data.copies]
    if spec.lone_share and data.lone is not None:
        chosen = np.random.default_rng(seed).random(len(data.y)) < spec.lone_share
        extra.append((data.lone[chosen], data.y[chosen]))
    if spec.pseudo_label and data.unlabelled is not None:
        # The teacher is fitted here, on this fold's training side alone.
        teacher = train(spec, replace(data, unlabelled=None), seed)
        probabilities = teacher.predict(data.unlabelled)
        sure = probabilities.max(axis=1) >= spec.pseudo_label
        logging.getLogger(__name__).info("pseudo-labelled %d of %d rows", sure.sum(), len(sure))
        extra.append((data.unlabelled[sure], probabilities.argmax(axis=1)[sure]))
    return extra
