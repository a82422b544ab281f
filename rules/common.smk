from types import SimpleNamespace

from skyfold.config.feature_sets import MAPS
from skyfold.workflow.fingerprint import fingerprint
from skyfold.workflow.resources import cluster_resources
from skyfold.workflow.results_folder import clear_backup
from skyfold.workflow.stages import STAGES
from skyfold.workflow.tasks import Tasks, any_of, sets_from

TASKS = Tasks(config, checkpoints)


pathvars:
    task=f"{TASKS.config.results}/{{task,{any_of(TASKS.config.tasks)}}}",


def task(wildcards):
    """A task's settings and files, which are known once its data is checked."""
    return TASKS.checked(wildcards.task)


def data_checked(wildcards):
    """Every later rule waits for the checkpoint, even if it needs nothing else of it."""
    return task(wildcards).path(".state/checked")


def stage_files(stage=None):
    """An input function for each task."""
    return [
        lambda _, name=name: task(SimpleNamespace(task=name)).targets(stage)
        for name in TASKS.config.tasks
    ]


def conda_environment(wildcards):
    """With `--sdm conda`, the config's key `conda` names the environment of the jobs."""
    return TASKS.conda()
