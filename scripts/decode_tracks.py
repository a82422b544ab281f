from typing import Any

from skyfold.arrow_files import read_arrow, write_arrow
from skyfold.model.feature_tables import write_features
from skyfold.radar.ewkb import decoded
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    tracks = decoded(read_arrow(job.input.tracks).to_pandas(), job.params.file)
    write_arrow(tracks.to_arrow(), job.output.points)
    places = tracks.rows()
    write_features(places.drop(columns="id"), places["id"], job.output.places)
