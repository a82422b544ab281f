from skyfold.workflow.runner import run
from skyfold.workflow.stages.decode_frames import decode_frames

run(decode_frames)
