"""An action for every track, and the thresholds' trade-off on held-out predictions."""

from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.radar.curtailment import decide, trade_off
from skyfold.radar.policy import Policy
from skyfold.tables import read_table, write_csv
from skyfold.workflow.description import Description
from skyfold.workflow.runner import Work
from skyfold.workflow.stages.track_files import as_timestamps, exposure_of


def decide_curtailment(work: Work) -> None:
    [folder] = work.outputs
    folder.mkdir()
    policy = Policy(**work.settings["curtail"])
    description = Description(**work.settings["description"])
    classes, header = description.classes, {pair[0]: pair[1] for pair in description.headers}

    def decisions(split: str, predicted: pd.DataFrame) -> pd.DataFrame:
        by_id = predicted.set_index(header[description.id])
        probabilities = by_id[[header[name] for name in classes]].set_axis(classes, axis=1)
        return decide(exposure_of(work.inputs["tracks"][split], policy), probabilities, policy)

    held_out = decisions("train", pd.read_parquet(work.inputs["oof"]))
    held_out["true_class"] = pd.read_parquet(work.inputs["folds"]).set_index("id")["label"]
    protected = np.compress(np.array(policy.weights(classes)) >= policy.protected_from, classes)
    table = trade_off(held_out, held_out["true_class"].isin(protected), policy)
    write_csv(table.round(4).assign(simulated=description.simulated), folder / "thresholds.csv")
    _write(held_out, folder / "held_out.csv")

    if work.inputs["submission"]:
        submission = read_table(work.inputs["submission"], [header[description.id]])
        columns = {header[name]: submission.numbers(header[name]) for name in classes}
        columns[header[description.id]] = submission.text(header[description.id])
        _write(decisions("test", pd.DataFrame(columns)), folder / "decisions.csv")


def _write(decisions: pd.DataFrame, path: Path) -> None:
    times = {name: as_timestamps(decisions[name]) for name in ("start", "end")}
    write_csv(decisions.round(9).assign(**times).reset_index(names="track_id"), path)
