from skyfold.workflow.runner import run
from skyfold.workflow.stages.fit_calibrators import fit_calibrators

run(fit_calibrators)
