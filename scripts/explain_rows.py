from skyfold.workflow.runner import run
from skyfold.workflow.stages.explain_rows import explain_rows

run(explain_rows)
