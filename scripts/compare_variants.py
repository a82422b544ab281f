from skyfold.workflow.runner import run
from skyfold.workflow.stages.compare_variants import compare_variants

run(compare_variants)
