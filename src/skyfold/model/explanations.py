"""Attributions for chosen rows, and counterfactuals for borderline ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skyfold.config.deployment import Explain
from skyfold.config.phrases import Glossary
from skyfold.learn.arrays import Array
from skyfold.model.attributions import BASE, COLUMNS, OTHERS, UNCOVERED, attribution_table
from skyfold.model.counterfactuals import CHANGE_COLUMNS, NONE_FOUND, Decisions, Judge
from skyfold.model.fitted import FittedModel


@dataclass(frozen=True)
class RowsToExplain:
    """The training or the test rows."""

    features: pd.DataFrame
    places: pd.DataFrame
    stakes: Array
    """How much each row's decision matters, from 0 to 1."""


def explain(
    model: FittedModel, splits: dict[str, RowsToExplain], asked: Explain, decisions: Decisions
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables of attributions and of counterfactuals."""
    judge = Judge(model, decisions, splits["train"].features)
    attributions, changes = [], []
    for split, rows in splits.items():
        table = rows.features
        chosen, wanted = table.index.isin(asked.ids), np.zeros((len(table), 1), int)
        predicted = model.outputs(table, rows.places)
        if model.description.classes:
            wanted, margins = judge.of_interest(predicted), decisions(predicted, rows.stakes)[1]
            borderline = (margins <= asked.margin) & (rows.stakes > 0)
            if split == "test" or "test" not in splits:
                closest = np.argsort(margins, kind="stable")
                chosen[closest[borderline[closest]][: asked.borderline]] = True
            for row in np.flatnonzero(chosen & borderline).tolist():
                lines = judge.flip(table, rows.places, row, rows.stakes[row], asked.most_changes)
                changes += [{"split": split, **line} for line in lines]
        if chosen.any():
            found = attribution_table(
                model, table[chosen], predicted[chosen], wanted[chosen], asked.top
            )
            attributions += found.assign(split=split).to_dict("records")
    glossary = Glossary([*model.info.sets, *model.info.context], model.description.columns)
    return (
        _with_phrases(pd.DataFrame(attributions, columns=["split", *COLUMNS]), glossary),
        _with_phrases(pd.DataFrame(changes, columns=["split", *CHANGE_COLUMNS]), glossary),
    )


def _with_phrases(lines: pd.DataFrame, glossary: Glossary) -> pd.DataFrame:
    features = set(lines["feature"]) - {BASE, OTHERS, UNCOVERED, NONE_FOUND}
    phrases = {name: glossary(name) for name in features}
    return lines.assign(
        phrase=lines["feature"].map({name: each.words for name, each in phrases.items()}),
        unit=lines["feature"].map({name: each.unit for name, each in phrases.items()}),
    )
