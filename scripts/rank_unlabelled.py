from typing import Any

import pandas as pd

from skyfold.config.description import Description
from skyfold.learn.labelling import labelling_order
from skyfold.model.feature_tables import read_places
from skyfold.model.submission import detail_header
from skyfold.tables.writer import as_timestamps, write_csv
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    about, oof = Description(**job.params.settings["description"]), pd.read_parquet(job.input.oof)
    places, folds = read_places(job.input.places), pd.read_parquet(job.input.folds)
    rows = places.assign(y=folds["y"], labelled=folds["labelled"])
    predicted = oof[[dict(about.headers)[name] for name in about.outputs]].to_numpy()
    order = labelling_order(predicted, rows, about.series)
    details: dict[str, Any] = {"rank": range(1, len(order) + 1)}
    if "time" in rows and not about.series:
        details["time"] = as_timestamps(rows["time"]).to_numpy()[order]
    named = {detail_header(name, about): values for name, values in details.items()}
    write_csv(oof.iloc[order].round(4).assign(**named), job.output.table)
