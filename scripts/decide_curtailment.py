from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.config.description import Description
from skyfold.radar.curtailment import decide, trade_off
from skyfold.radar.exposure import exposure_of_shards
from skyfold.radar.policy import Policy
from skyfold.tables import read_table, write_csv
from skyfold.tables.writer import as_timestamps
from skyfold.workflow.job import first, running

snakemake: Any


def write_decisions(decisions: pd.DataFrame, path: Path) -> None:
    times = {name: as_timestamps(decisions[name]) for name in ("start", "end")}
    write_csv(decisions.round(9).assign(**times).reset_index(names="track_id"), path)


with running(snakemake) as job:
    settings, folder = job.params.settings, job.output.folder
    about = Description(**settings["description"])
    policy = Policy(**settings["curtail"]).with_turbines(first(job.input.turbines))
    headers = {pair[0]: pair[1] for pair in about.headers}
    folder.mkdir()

    oof = pd.read_parquet(job.input.oof).set_index(headers[about.id])
    probabilities = pd.DataFrame({name: oof[headers[name]] for name in about.classes})
    held_out = decide(exposure_of_shards(job.input.train_points, policy), probabilities, policy)
    held_out["true_class"] = pd.read_parquet(job.input.folds).set_index("id")["label"]
    weights = np.array(policy.weights(about.classes))
    protected = held_out["true_class"].isin(
        np.compress(weights >= policy.protected_from, about.classes)
    )
    thresholds = trade_off(held_out, protected, policy).round(4)
    write_csv(thresholds.assign(simulated=about.simulated), folder / "thresholds.csv")
    write_decisions(held_out, folder / "held_out.csv")

    if path := first(job.input.submission):
        table = read_table(path, [headers[about.id]])
        columns = {name: table.numbers(headers[name]) for name in about.classes}
        probabilities = pd.DataFrame(columns, table.text(headers[about.id]))
        exposed = exposure_of_shards(job.input.test_points, policy)
        write_decisions(decide(exposed, probabilities, policy), folder / "decisions.csv")
