from skyfold.workflow.runner import run
from skyfold.workflow.stages.decode_tracks import decode_tracks

run(decode_tracks)
