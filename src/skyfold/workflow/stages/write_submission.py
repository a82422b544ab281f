"""Applying the saved model to the test features."""

import pandas as pd

from skyfold.tables.writer import write_csv
from skyfold.workflow.fitted_model import FittedModel
from skyfold.workflow.runner import Work


def write_submission(work: Work) -> None:
    model = FittedModel(work.inputs["model"])
    rows = pd.read_parquet(work.inputs["rows"])
    predictions = model.predict_features(pd.read_parquet(work.inputs["test"]), rows)
    if work.inputs["order"]:
        order = pd.read_parquet(work.inputs["order"])["id"]
        predictions = predictions.iloc[pd.Index(rows["id"]).get_indexer(order)]
    write_csv(predictions[[header for _, header in model.description.headers]], work.outputs[0])
    write_csv(predictions, work.outputs[1])
