from skyfold.workflow.runner import run
from skyfold.workflow.stages.blend_models import blend_models

run(blend_models)
