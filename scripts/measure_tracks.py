from pkgutil import resolve_name
from typing import Any

from skyfold.arrow_files import read_arrow
from skyfold.model.feature_tables import write_features
from skyfold.radar.augment import augment
from skyfold.radar.tracks import Tracks
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    tracks, feature_set = Tracks.from_arrow(read_arrow(job.input.points)), job.params.feature_set
    if perturbation := job.params.perturbation:
        tracks = augment(tracks, **perturbation)
    features = resolve_name(feature_set["function"])(tracks, **feature_set["options"])
    write_features(features, tracks.summary["id"], job.output.features)
