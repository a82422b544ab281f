from skyfold.workflow.runner import run
from skyfold.workflow.stages.assign_folds import assign_folds

run(assign_folds)
