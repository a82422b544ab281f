"""Signs that a held-out score is too good, which go with the score wherever it is shown."""

from skyfold.config.description import Description
from skyfold.learn.arrays import Array


def doubts_of_score(about: Description, scheme: str, y: Array, usual: float) -> list[str]:
    """From the scored rows' labels, and their `usual_metric` under the headline `scheme`."""
    doubts = []
    if scheme == "row":
        advice = " If they are not, name a 'time' or 'group' column." * bool(about.columns)
        doubts.append(
            "No days or groups could be held out, so the score holds only if rows are "
            f"independent.{advice}"
        )
    if about.columns and (usual > 0.995 if about.classes else usual < 0.01 * y.std()):
        doubts.append(
            "The score is almost perfect. If a column is known only after the target, list it "
            "under 'ignore'; the run's report shows which ones the models use."
        )
    return doubts
