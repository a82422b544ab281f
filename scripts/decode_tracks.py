from typing import Any

from skyfold.arrow_files import write_arrow
from skyfold.model.feature_tables import write_features
from skyfold.radar.shards import read_shard
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    tracks = read_shard(job.input.tracks, job.params.file)
    write_arrow(tracks.to_arrow(), job.output.points)
    places = tracks.rows()
    write_features(places.drop(columns="id"), places["id"], job.output.places)
