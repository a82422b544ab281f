"""One table of a recipe and its variants, with paired intervals."""

import numpy as np
import pandas as pd

from skyfold.learn.crossfit import cross_fit
from skyfold.learn.metrics import headline_metric, paired_difference, score
from skyfold.learn.stacking import fit_calibrators
from skyfold.tables.writer import write_csv
from skyfold.workflow.runner import Work
from skyfold.workflow.scene import scene_of
from skyfold.workflow.stages.gather import gather


def compare_variants(work: Work) -> None:
    rows, places = (pd.read_parquet(work.inputs[name]) for name in ("folds", "places"))
    variants = [(title, work.settings["variants"][title]) for title in work.settings["order"]]
    classes, schemes = variants[0][1]["classes"], variants[0][1]["schemes"]
    with np.load(work.inputs["held_out"]) as stored:
        reference = {scheme: stored[f"{scheme} ensemble"] for scheme in schemes}
    entries = [(work.settings["title"], scheme, reference[scheme]) for scheme in schemes]
    for (title, settings), files in zip(variants, work.inputs["variants"], strict=True):
        for scheme, held_out in gather(files, settings).items():
            calibrators = fit_calibrators(settings["calibration"], held_out)
            scene = scene_of(places, settings["blend"]["consensus"])
            _, found = cross_fit(held_out, calibrators, settings["blend"], scene)
            entries.append((title, scheme, found["ensemble"]))

    y, metric, table = rows["y"].to_numpy(), headline_metric(bool(classes)), []
    for title, scheme, predicted in entries:
        units = pd.factorize(rows[f"{scheme}_unit"], sort=True)[0]
        line = {"variant": title, "scheme": scheme, "metric": metric}
        for name, estimate in (
            ("score", score(y, predicted, classes, units)[metric]),
            (
                "difference",
                paired_difference(y, predicted, reference[scheme], bool(classes), units),
            ),
        ):
            keys = (name, f"{name}_low", f"{name}_high")
            line |= zip(keys, [estimate["value"], *estimate["interval"]], strict=True)
        table.append({**line, "simulated": work.settings["simulated"]})
    write_csv(pd.DataFrame(table), work.outputs[0])
