from skyfold.workflow.runner import run
from skyfold.workflow.stages.score_model import score_model

run(score_model)
