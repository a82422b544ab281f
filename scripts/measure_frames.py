from skyfold.workflow.runner import run
from skyfold.workflow.stages.measure_frames import measure_frames

run(measure_frames)
