from skyfold.workflow.runner import run
from skyfold.workflow.stages.write_submission import write_submission

run(write_submission)
