"""The feature sets on offer. A new set is a function in a file of its own and a line here."""

from collections.abc import Iterable
from typing import NamedTuple


class FeatureSet(NamedTuple):
    """What the config and the rules must know of a feature set, without importing it."""

    source: str
    """What the function takes: a `coldness` or `kelvin` map, `points`, or a `context`."""
    function: str = ""
    """As `module:name`, so that the Snakefile imports none of them."""
    needs: tuple[str, ...] = ()
    """What a task must have, besides the source; see `NEEDS`."""
    builds_on: tuple[str, ...] = ()
    """The sets whose columns a context holds, as far as the task can have them."""
    support: str | None = None
    """For a set that looks at other rows: its column that is zero when there are none."""
    options: tuple[str, ...] = ()
    """Keys of the task that the function takes as keywords."""
    arrays: bool = False
    """Whether its cells are the bytes of arrays, for a network to read."""
    network: str | None = None
    """The module of the network that makes numbers of it for the other kinds of model."""
    gives_way: tuple[tuple[str, str], ...] = ()
    """Another set and a column that both have. In a task with both, this one's is renamed."""

    @property
    def looks_back(self) -> bool:
        """Whether it uses the earlier rows of a series."""
        return "storm_times" in self.needs


_STORM, _BIRD, _NETS = "skyfold.cyclone.", "skyfold.radar.", "skyfold.nets."

FEATURE_SETS = {
    "columns": FeatureSet("columns"),
    "dvorak": FeatureSet(
        "coldness", _STORM + "dvorak:dvorak_features", gives_way=(("structure", "eye_score"),)
    ),
    "cloud_area": FeatureSet("coldness", _STORM + "cloud_area:cloud_area_features"),
    "structure": FeatureSet("kelvin", _STORM + "structure:structure_features"),
    "history": FeatureSet(
        "context",
        _STORM + "history:history_features",
        needs=("storm_times",),
        builds_on=("structure",),
        support="history_weight",
    ),
    "pixels": FeatureSet("kelvin", _STORM + "pixels:pixel_features", arrays=True),
    "earlier_pixels": FeatureSet(
        "context",
        _STORM + "pixels:earlier_pixel_features",
        needs=("storm_times",),
        builds_on=("pixels",),
        support="earlier_hours",
        arrays=True,
    ),
    "resnet18": FeatureSet("kelvin", _NETS + "resnet:resnet_features", network=_NETS + "resnet"),
    "base": FeatureSet("points", _BIRD + "base:base_features"),
    "trajectory": FeatureSet("points", _BIRD + "trajectory:trajectory_features"),
    "signature": FeatureSet("points", _BIRD + "signature:signature_features"),
    "flight": FeatureSet("points", _BIRD + "flight:flight_features", options=("site",)),
    "track_cnn": FeatureSet(
        "points", _BIRD + "sequence:sequence_features", arrays=True, network=_NETS + "track_cnn"
    ),
    "calendar": FeatureSet("context", _BIRD + "calendar:calendar_features", ("columns", "time")),
    "weather": FeatureSet("context", _BIRD + "weather_features:weather_features", ("weather",)),
    "interactions": FeatureSet(
        "context",
        _BIRD + "interactions:interaction_features",
        needs=("points", "weather"),
        builds_on=("base", "trajectory"),
    ),
    "wind": FeatureSet("context", _BIRD + "wind:wind_features", ("points", "weather"), ("flight",)),
    "flock": FeatureSet(
        "context",
        _BIRD + "flock:flock_features",
        needs=("time", "position"),
        builds_on=("flight", "columns"),
        support="flock_weight",
    ),
}

MAPS = {"coldness": _STORM + "coldness:coldness_map", "kelvin": _STORM + "kelvin:kelvin_map"}
READ_WEATHER = _BIRD + "weather:read_weather"
COMBINE_WEATHER = _BIRD + "weather:combine_weather"
CONSENSUS = _BIRD + "consensus:flock_consensus"
SCENE_SUMS = _BIRD + "flock:scene_sums"
MISSING_HOURS = _BIRD + "weather_features:missing_hours"

NEEDS = {
    "columns": "layout table",
    "coldness": "image frames (layout ioai or nasa)",
    "kelvin": "images",
    "points": "raw tracks (layout aicup or plots)",
    "storm_times": "layout nasa or satellite (the rules of ioai forbid timestamps)",
    "time": "a 'time' column",
    "position": "a 'position'",
    "weather": "a 'weather' source",
}


def lacking(name: str, traits: list[str]) -> str | None:
    """What a task with these traits lacks for a set, in words."""
    feature_set = FEATURE_SETS[name]
    wanted = (feature_set.source, *feature_set.needs)
    return next((NEEDS[need] for need in wanted if need in NEEDS and need not in traits), None)


def foundations(name: str, traits: list[str]) -> list[str]:
    """The sets that this one builds on, as far as a task with these traits can have them."""
    return [base for base in FEATURE_SETS[name].builds_on if not lacking(base, traits)]


def with_foundations(sets: Iterable[str], traits: list[str]) -> list[str]:
    """These sets and those that they build on, each once."""
    wanted = {each for name in sets for each in (name, *foundations(name, traits))}
    return [name for name in FEATURE_SETS if name in wanted]
