from pkgutil import resolve_name
from typing import Any

from skyfold.model.feature_tables import write_features
from skyfold.radar.augment import augment
from skyfold.radar.shards import read_shard
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    tracks, feature_set = read_shard(job.input.points), job.params.feature_set
    if perturbation := job.params.perturbation:
        tracks = augment(tracks, **perturbation)
    features = resolve_name(feature_set["function"])(tracks, **feature_set["options"])
    write_features(features, tracks.summary["id"], job.output.features)
