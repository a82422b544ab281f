from skyfold.workflow.runner import run
from skyfold.workflow.stages.fit_model import fit_model

run(fit_model)
