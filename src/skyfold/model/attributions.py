"""The contributions of a saved model's members, combined with the weights of its blend."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.attribution import contributions
from skyfold.learn.member import Member
from skyfold.learn.spec import FIRST_STAGE
from skyfold.model.fitted import FittedModel

BASE, OTHERS, UNCOVERED = "(base)", "(other features)", "(not attributed)"
COLUMNS = [
    *("id", "output", "prediction", "models", "blend_share", "adds_up_to", "total"),
    *("feature", "value", "contribution"),
]
_SCALES = {
    "whole": "centred log probability",
    "rest": "centred log probability among the classes of stage 2",
    "gate": "half the log odds in stage 1",
}


def attribution_table(
    model: FittedModel, table: pd.DataFrame, predicted: Array, wanted: Array, top: int
) -> pd.DataFrame:
    """A block of features for each row, each of its `wanted` outputs and each scale."""
    outputs, records = model.description.outputs, []
    for scale, weights in _models_by_scale(model, table).items():
        about = {"models": " + ".join(weights), "blend_share": sum(weights.values())}
        if not scale:
            records += [{"id": each, **about, "feature": UNCOVERED} for each in table.index]
            continue
        values = _weighted_mean(model, weights, table)
        seen = model.members[next(iter(weights))][0].outputs or [0]
        for row, (name, features) in enumerate(table.iterrows()):
            for output in seen if FIRST_STAGE in weights else dict.fromkeys(wanted[row]):
                if output >= 0 and output in seen:
                    parts = values.iloc[row * len(outputs) + output]
                    block = {"id": name, "output": outputs[output], **about, "adds_up_to": scale}
                    block |= {"prediction": predicted[row, output], "total": parts.sum()}
                    records += [block | line for line in _lines(parts, features, top)]
    found = pd.DataFrame(records, columns=COLUMNS)
    return found.iloc[np.argsort(table.index.get_indexer(found["id"]), kind="stable")]


def _models_by_scale(model: FittedModel, table: pd.DataFrame) -> dict[str, dict[str, float]]:
    """Blend weights by what a model's contributions add up to; under "", those that have none."""
    weights = zip(model.info.roles.items(), model.info.ensemble["blend"]["weights"], strict=True)
    models = [(name, role, weight) for (name, role), weight in weights if weight]
    if model.members.get(FIRST_STAGE):
        models.insert(0, (FIRST_STAGE, "gate", sum(w for _, role, w in models if role == "rest")))
    groups: dict[str, dict[str, float]] = defaultdict(dict)
    for name, role, weight in models:
        seeds = model.members[name]
        covered = weight and all(contributions(member, table[:1]) for member in seeds)
        groups[_scale(seeds[0], role, model) if covered else ""][name] = weight
    return dict(sorted(groups.items(), key=lambda group: not group[0]))


def _scale(member: Member, role: str, model: FittedModel) -> str:
    target, transform = model.description.target, member.spec.transform
    if member.n_classes:
        return _SCALES[role]
    return target if transform == "none" else f"{transform}({target})"


def _weighted_mean(
    model: FittedModel, weights: dict[str, float], table: pd.DataFrame
) -> pd.DataFrame:
    """A column per feature, and a row for each output of each row."""
    total = pd.DataFrame()
    for name, weight in weights.items():
        for member in model.members[name]:
            found = contributions(member, table)
            assert found
            part = pd.DataFrame(np.vstack(list(found[1])), columns=[*found[0], BASE])
            total = total.add(part * weight / len(model.members[name]), fill_value=0)
    return total / sum(weights.values())


def _lines(parts: pd.Series, features: pd.Series, top: int) -> Iterator[dict[str, object]]:
    ordered = parts.drop(BASE).sort_values(key=np.abs, ascending=False, kind="stable")
    yield {"feature": BASE, "contribution": parts[BASE]}
    for name, part in ordered.iloc[:top].items():
        yield {"feature": name, "value": shown(features[name]), "contribution": part}
    if len(ordered) > top:
        yield {"feature": OTHERS, "contribution": ordered.iloc[top:].sum()}


def shown(value: object) -> object:
    """A feature's value without the digits that single precision does not have."""
    return float(str(np.float32(value))) if isinstance(value, float | np.floating) else value
