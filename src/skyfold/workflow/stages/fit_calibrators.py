"""A calibrator for each model, fold by fold."""

from skyfold.learn import stacking
from skyfold.workflow.files import write_json
from skyfold.workflow.runner import Work
from skyfold.workflow.stages.gather import gather


def fit_calibrators(work: Work) -> None:
    calibrators = {
        scheme: stacking.fit_calibrators(work.settings["calibration"], held_out)
        for scheme, held_out in gather(work.inputs, work.settings).items()
    }
    write_json(work.outputs[0], calibrators, indent=None)
