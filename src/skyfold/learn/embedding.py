"""Numbers that are learned from an array column, for models that cannot read one."""

from abc import ABC, abstractmethod
from pathlib import Path

import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.encoding import array_columns


class Embedding(ABC):
    """It learns from labels, so it belongs to one member and sees only that one's rows."""

    @abstractmethod
    def fit(self, cells: Array, y: Array, steps: int, seed: int, checkpoints: Path | None) -> None:
        """`y` holds classes."""

    @abstractmethod
    def transform(self, cells: Array) -> pd.DataFrame:
        """The learned numbers of each cell."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write it into a member's folder."""

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Read it from a member's folder."""

    def appended(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with the learned numbers as further columns."""
        [column] = array_columns(table)
        learned = self.transform(table[column].to_numpy()).set_axis(table.index)
        return pd.concat([table, learned], axis=1)
