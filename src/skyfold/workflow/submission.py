"""Predictions under the headers of a task's submission."""

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.workflow.description import Description


def as_submission(ids: pd.Series, predicted: Array, description: Description) -> pd.DataFrame:
    columns = {
        **dict(zip(description.outputs, predicted.T, strict=True)),
        description.id: ids.array,
    }
    absent = np.zeros(len(ids))
    return pd.DataFrame({header: columns.get(name, absent) for name, header in description.headers})
