from skyfold.workflow.runner import run
from skyfold.workflow.stages.label_tracks import label_tracks

run(label_tracks)
