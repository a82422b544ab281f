"""Metrics and scores in words, for the terminal and the report alike."""

from typing import Any, Literal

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
OF_RANKS = ("map", "auc")
HIGHER_IS_BETTER = ("map", "auc", "f1", "accuracy")

_SCHEMES = {
    "row": "rows held out at random",
    "fold": "your folds held out",
    "forward": "each period predicted from earlier days",
}


def usual_metric(classify: bool) -> str:
    """The metric of a task that names none."""
    return "map" if classify else "rmse"


def scheme_name(scheme: str) -> str:
    """What a scheme holds out, in words."""
    return _SCHEMES.get(scheme, f"{scheme}s held out")


def further_scores(metrics: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """The scores beside those of the schemes, each with what it is of."""
    titles = {
        "lone": "each row alone, without history or neighbours",
        **metrics.get("subsets", {}),
        "test": "on the test set",
    }
    return [(title, metrics[key]) for key, title in titles.items() if metrics.get(key)]


def number(value: float | None, metric: str = "") -> str:
    """A score, with the digits that matter."""
    if value is None:
        return "undefined"
    if metric in HIGHER_IS_BETTER:
        return f"{value:z.3f}"
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:#.3g}"


def estimate(score: dict[str, Any], metric: str) -> str:
    """A score with its interval."""
    value = number(score["value"], metric)
    if not score["interval"]:
        return value
    low, high = (number(end, metric) for end in score["interval"])
    return f"{value} ({low} to {high})"


def choice_line(found: dict[str, Any], metric: str) -> str:
    """What choosing among candidates really scores, beside what the best of them claims."""
    honest, naive = (number(float(found[key]), metric) for key in ("nested", "naive"))
    gap = number(abs(float(found["nested"]) - float(found["naive"])), metric)
    return (
        f"Choosing on the other folds scores {honest}; the best on all folds claims {naive}, "
        f"a gap of {gap}."
    )


def score_lines(metrics: dict[str, Any]) -> list[str]:
    """The headline first, then what sets it in context."""
    metric, headline = metrics["headline"]["metric"], metrics["headline"]["scheme"]
    mark = " on simulated data" * metrics["simulated"]

    def line(scores: dict[str, Any], what: str) -> str:
        return f"{METRIC_NAMES[metric]} {estimate(scores[metric], metric)}{mark}, {what}"

    lines = []
    for scheme, scores in metrics["schemes"].items():
        role = "headline, 95% interval" if scheme == headline else "a leakier split"
        lines.append(line(scores["ensemble"], f"{scheme_name(scheme)} ({role})"))
    lines += [line(scores, title) for title, scores in further_scores(metrics)]
    for name, found in metrics.get("search", {}).items():
        chosen = ", ".join(f"{key}: {value}" for key, value in found["settings"].items())
        lines.append(f"Search of {name} chose {chosen}. {choice_line(found, metric)}")
    if coverage := metrics.get("coverage"):
        nominal, found = coverage["nominal"], coverage["held_out"]
        lines.append(f"The {nominal:.0%} intervals cover {found:.1%} of held-out rows{mark}")
    return lines


TRAFFIC_CAUTION = (
    "In the traffic, a track may be a flock, detection is not corrected for range, and an hour "
    "without any track is missing, not zero. An hour that the radar saw in part has only the "
    "tracks of that part."
)


def percent(share: dict[str, Any]) -> str:
    """A share with its interval."""
    return "{:.0%} ({:.0%} to {:.0%})".format(share["value"], *share["interval"])


def curtailment_lines(found: dict[str, Any]) -> list[str]:
    """What a policy catches and costs, from its `summary.json`."""
    mark, caught = " on simulated data" * found["simulated"], found["caught"]
    basis = f"fitted to catch {found['catch']:.0%}" if found["catch"] else "as you set it"
    lines = [f"Curtailment starts at a risk of {found['curtail_from']:.3g}, {basis}."]
    if caught["rows"]:
        classes = (f"{name} {percent(s)} of {s['rows']}" for name, s in found["by_class"].items())
        lines.append(
            f"With {scheme_name(found['scheme'])}{mark}, it catches {percent(caught)} of "
            f"{caught['rows']:,} protected tracks at risk: {'; '.join(classes)}."
        )
    if found["any_risk"]:
        lines.append(
            "Too few protected tracks are labelled, so it must stop for any that is exposed."
        )
    hours, watched = found["hours_curtailed"], found["hours_watched"]
    lines.append(
        f"It curtails for {found['tracks_curtailed']:,} of {found['tracks']:,} tracks, in "
        f"{found['shutdowns']:,} shutdowns: {hours:,.1f} of the {watched:,.1f} hours with tracks."
    )
    if hours > watched / 2:
        lines.append("So the turbines would stand still for most of the time.")
    if found["tracks_curtailed"] > found["tracks_exposed"] / 2:
        lines.append("It stops for most tracks that come near a rotor, whatever their class.")
    return lines
