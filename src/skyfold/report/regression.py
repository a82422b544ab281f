"""Predicted numbers, and their errors, against the labels."""

from skyfold.learn.arrays import Array
from skyfold.report.chart import Axis, Chart
from skyfold.report.selection import sampled

MOST_DOTS = 3000


def regression_charts(y: Array, predicted: Array) -> list[Chart]:
    """Predictions against labels, and their errors."""
    at = sampled(len(y), MOST_DOTS)
    y, predicted = y[at], predicted[at]
    style = "model faint" if len(y) > 300 else "model"
    both = Chart(
        Axis.around("Label", y, predicted), Axis.around("Prediction", y, predicted), 440, 300
    )
    along = Axis.around("Prediction", predicted)
    errors = Chart(along, Axis.around("Prediction − label", predicted - y, 0), 440, 300)
    return [
        both.diagonal().dots(y, predicted, style),
        errors.line([along.low, along.high], [0, 0], "guide").dots(predicted, predicted - y, style),
    ]
