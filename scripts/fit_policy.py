from typing import Any

from skyfold.config.description import Description
from skyfold.errors import InputError
from skyfold.model.saved_policy import read_held_out, summarise, write_policy
from skyfold.radar.policy import Policy
from skyfold.radar.thresholds import fit_threshold
from skyfold.workflow.job import first, running

snakemake: Any

with running(snakemake) as job:
    settings = job.params.settings
    policy = Policy(**settings["curtail"]).with_turbines(first(job.input.turbines))
    about = Description(**settings["description"])
    tracks = read_held_out(job.input, about, settings["scheme"], policy)
    if not policy.curtail_from and not tracks["at_risk"].any():
        raise InputError(
            "curtail: no labelled track of a protected class flies at rotor height near a turbine, "
            "so no threshold can be fitted; check those settings, or give 'curtail_from'"
        )
    fitted = policy.with_threshold(fit_threshold(tracks, policy.catch))
    write_policy(job.output.policy, fitted, summarise(tracks, fitted))
