"""The table of training rows: label, and unit and fold under each scheme."""

import pandas as pd

from skyfold.learn import splits
from skyfold.workflow.runner import Work


def assign_folds(work: Work) -> None:
    rows = pd.read_parquet(work.inputs["rows"]).join(pd.read_parquet(work.inputs["labels"]))
    classes = work.settings["classes"]
    rows["y"] = pd.Index(classes).get_indexer(rows["label"]) if classes else rows["label"]
    units = splits.held_out_units(rows)
    strata = rows["y"].to_numpy() if classes else None
    for scheme, count in work.settings["schemes"].items():
        rows[f"{scheme}_unit"] = units[scheme]
        rows[f"{scheme}_fold"] = splits.assign_folds(units, scheme, count, strata)
    rows.to_parquet(work.outputs[0])
