from pathlib import Path
from typing import Any

from skyfold.files import write_json
from skyfold.layouts.intake import take_in
from skyfold.layouts.staging import Staging
from skyfold.radar.site_files import read_turbines
from skyfold.workflow.job import running
from skyfold.workflow.results_folder import identify_records

snakemake: Any

with running(snakemake) as job:
    settings, state = job.params.settings, job.output.checked.parent
    # The rule's inputs come first, since a user's workflow may have replaced them.
    inputs = vars(job.input)
    task = {key: str(inputs[key]) if key in inputs else v for key, v in settings["task"].items()}
    staging = Staging(job.output.pieces, settings["shard_rows"], memory=state)
    named, given = settings["other_files"], inputs.get("other_files", [])
    others = dict(zip(named, given if len(given) == len(named) else map(Path, named), strict=True))
    take_in(task, others, staging).save(job.output.pieces)
    if settings["turbines"]:
        read_turbines(
            others[str(Path(settings["turbines"]))]
        )  # or a fault would show only after all the fits
    write_json(job.output.checked, identify_records(state.parent))
