from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from skyfold.arrow_files import bytes_column
from skyfold.config.feature_sets import MAPS
from skyfold.cyclone.map_files import MapReader, hashes_of, write_maps
from skyfold.files import read_json, unchanged
from skyfold.model.feature_files import ID, PROBLEM, write_set
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    frames, kind = read_json(job.input.listing), snakemake.wildcards.kind
    read, problems = MapReader(kind, MAPS[kind], job.params.camera), dict[str, str]()

    def usable_maps() -> Iterator[tuple[str, Any]]:
        for frame in frames:
            found, problems[frame["id"]] = read(frame)
            if found is not None:
                yield frame["id"], found

    with unchanged(hashes_of(frames)):
        write_maps(job.output.maps, usable_maps())
    texts = ([text.encode() for text in column] for column in (problems, problems.values()))
    columns = [bytes_column(cells, pa.large_string()) for cells in texts]
    write_set(pa.Table.from_arrays(columns, [ID, PROBLEM]), job.output.problems)
