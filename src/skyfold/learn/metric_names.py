"""The metrics on offer. It imports no numerical library, so that the config can name them."""

from typing import Literal

Metric = Literal["rmse", "mae", "map", "auc", "log_loss", "f1", "accuracy"]

METRIC_NAMES = {
    "rmse": "RMSE",
    "mae": "MAE",
    "map": "macro mAP",
    "auc": "AUC",
    "log_loss": "log loss",
    "f1": "F1",
    "accuracy": "accuracy",
}
OF_NUMBERS = ("rmse", "mae")
HIGHER_IS_BETTER = ("map", "auc", "f1", "accuracy")


def usual_metric(classify: bool) -> str:
    """The metric of a task that names none."""
    return "map" if classify else "rmse"
