from typing import Any

from skyfold.config.feature_sets import MAPS
from skyfold.cyclone.map_files import map_reader, write_maps
from skyfold.files import read_json, unchanged
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    frames = read_json(job.input.listing)
    read = map_reader(MAPS[snakemake.wildcards.kind], **job.params.camera)
    with unchanged(dict(zip(frames["path"], frames["hash"], strict=True))):
        write_maps(job.output.maps, zip(frames["id"], map(read, frames["path"]), strict=True))
