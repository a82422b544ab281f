from pathlib import Path
from typing import Any

import pandas as pd

from skyfold.config.description import Description
from skyfold.files import write_json
from skyfold.model.saved_policy import read_held_out, read_policy, summarise, without_warm_up
from skyfold.model.submission import read_probabilities
from skyfold.radar.curtailment import decide
from skyfold.radar.policy import Policy
from skyfold.radar.thresholds import trade_off
from skyfold.tables.writer import as_timestamps, write_csv
from skyfold.workflow.job import first, running

snakemake: Any


def write_decisions(decisions: pd.DataFrame, id_name: str, path: Path) -> None:
    """With times as people read them."""
    times = {name: as_timestamps(decisions[name]) for name in ("start", "end")}
    write_csv(decisions.round(9).assign(**times).reset_index(names=id_name), path)


with running(snakemake) as job:
    settings, folder = job.params.settings, job.output.folder
    about, asked = Description(**settings["description"]), Policy(**settings["curtail"])
    policy = read_policy(job.input.policy)
    held_out = without_warm_up(read_held_out(job.input, about, settings["scheme"], asked))
    folder.mkdir()
    shown = held_out.drop(columns=["at_risk", "unit", "fold", "warm_up"])
    write_decisions(shown, about.id, folder / "held_out.csv")
    thresholds = trade_off(held_out, policy).round({"hours_curtailed": 4})
    write_csv(thresholds.assign(simulated=about.simulated), folder / "thresholds.csv")
    basis = {"scheme": settings["scheme"], "simulated": about.simulated}
    goal = {"catch": None if asked.curtail_from else asked.catch}
    write_json(folder / "summary.json", basis | goal | summarise(held_out, policy))

    if path := first(job.input.predictions):
        exposed = pd.read_parquet(job.input.test_exposure[0])
        decisions = decide(exposed, read_probabilities(path, about), policy)
        write_decisions(decisions, about.id, folder / "decisions.csv")
