from skyfold.workflow.runner import run
from skyfold.workflow.stages.join_features import join_features

run(join_features)
