"""The kinds of model on offer. A new kind is a file in `models/` and a line here."""

from typing import NamedTuple


class Kind(NamedTuple):
    """What the config and the rules must know of a kind of model, without importing it."""

    learner: str
    """The class, as `module:name`, so that only the library in use is imported."""
    settings: str = ""
    """Its own settings: fields of `ModelSpec`, or any other name, for `ModelSpec.setting`."""
    seconds_per_cell: float = 1e-7
    """A rough cost of one fit per row, column and tree; it only sizes jobs.

    For a network, it is per pixel that training shows it.
    """
    reads: tuple[str, ...] = ()
    """For a network: the feature sets whose array columns it takes, in place of numbers."""


_IN = "skyfold.learn.models."
_BOOSTING = "trees rate depth row_share column_share penalty"

KINDS = {
    "constant": Kind(_IN + "constant:Constant", "value", 1e-9),
    "given": Kind(_IN + "given:Given", "oof test", 0),
    "ridge": Kind(_IN + "linear:Linear", "penalty positive scale", 1e-7),
    "kernel": Kind(_IN + "kernel:Kernel", "penalty gamma landmarks pool scale", 1.5e-7),
    "extra_trees": Kind(_IN + "forest:ExtraTrees", "trees depth min_leaf column_share", 2e-8),
    "lightgbm": Kind(_IN + "lightgbm:LightGBM", _BOOSTING + " leaves min_leaf bins", 2e-9),
    "catboost": Kind(_IN + "catboost:CatBoost", _BOOSTING + " bins", 2e-8),
    "xgboost": Kind(_IN + "xgboost:XGBoost", _BOOSTING + " min_leaf bins", 6e-9),
}

_NETWORK = "steps batch learning_rate rotations stop_share"
_FRAMES = ("pixels", "earlier_pixels")

NETWORKS = {
    "alexnet": Kind("skyfold.nets.alexnet:GlobalAlexNet", _NETWORK, 1e-6, _FRAMES),
    "alexnet_experts": Kind(
        "skyfold.nets.experts:Experts", _NETWORK + " gate overlap least_storms", 5e-6, _FRAMES
    ),
}
ALL_KINDS = KINDS | NETWORKS

EMBEDDING = "skyfold.nets.track_cnn:TrackEmbedding"
"""What turns an array column into numbers for a kind that is no network."""


def particular_settings() -> set[str]:
    """The settings that only some kinds have."""
    return {name for kind in ALL_KINDS.values() for name in kind.settings.split()}
