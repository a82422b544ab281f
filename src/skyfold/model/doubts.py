"""Signs that a held-out score is too good, which go with the score wherever it is shown."""

from skyfold.config.description import Description
from skyfold.learn.arrays import Array
from skyfold.learn.metrics import headline_score
from skyfold.wording import usual_metric


def doubts_of_score(about: Description, scheme: str, y: Array, predicted: Array) -> list[str]:
    """From the scored rows' labels, and their predictions under the headline `scheme`."""
    doubts = []
    if scheme == "row":
        advice = " If they are not, name a 'time' or 'group' column." * bool(about.columns)
        doubts.append(
            "No days or groups could be held out, so the score holds only if rows are "
            f"independent.{advice}"
        )
    if about.columns and _is_almost_perfect(y, predicted, bool(about.classes)):
        doubts.append(
            "The score is almost perfect. If a column is known only after the target, list it "
            "under 'ignore'; the run's report shows which ones the models use."
        )
    return doubts


def _is_almost_perfect(y: Array, predicted: Array, of_classes: bool) -> bool:
    value = headline_score(y, predicted, usual_metric(of_classes))
    return bool(value > 0.995 if of_classes else value < 0.01 * y.std())
