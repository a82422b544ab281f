from skyfold.workflow.runner import run
from skyfold.workflow.stages.write_manifest import write_manifest

run(write_manifest)
