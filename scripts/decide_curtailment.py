from skyfold.workflow.runner import run
from skyfold.workflow.stages.decide_curtailment import decide_curtailment

run(decide_curtailment)
