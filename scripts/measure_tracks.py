from skyfold.workflow.runner import run
from skyfold.workflow.stages.measure_tracks import measure_tracks

run(measure_tracks)
