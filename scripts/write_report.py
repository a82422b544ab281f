from skyfold.workflow.runner import run
from skyfold.workflow.stages.write_report import write_report

run(write_report)
