"""The DAG of stages, laid out in columns."""

from collections import Counter
from dataclasses import dataclass


@dataclass(frozen=True)
class Stage:
    """A stage's box in the drawing of a run."""

    name: str
    follows: set[str]
    """Stages that come earlier in the list, whose outputs this one reads."""
    jobs: int
    cost: dict[str, float] | None
    """`seconds`, `cpu_seconds` and `peak_mb`, for a stage that ends before the report starts."""


@dataclass(frozen=True)
class Flow:
    """The drawing of a run's stages."""

    stages: list[Stage]
    places: dict[str, tuple[int, int]]
    """The column and the row of each stage."""
    arrows: list[tuple[str, str]]


def lay_out(stages: list[Stage]) -> Flow:
    """An arrow that a longer path implies is left out."""
    ancestors: dict[str, set[str]] = {}
    places: dict[str, tuple[int, int]] = {}
    filled: Counter[int] = Counter()
    arrows = []
    for stage in stages:
        implied = {name for parent in stage.follows for name in ancestors[parent]}
        ancestors[stage.name] = stage.follows | implied
        arrows += [(parent, stage.name) for parent in sorted(stage.follows - implied)]
        column = max((places[parent][0] + 1 for parent in stage.follows), default=0)
        places[stage.name] = (column, filled[column])
        filled[column] += 1
    return Flow(stages, places, arrows)
