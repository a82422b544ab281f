from functools import partial
from pkgutil import resolve_name
from typing import Any

import pyarrow as pa

from skyfold.arrow_files import bytes_column, number_column
from skyfold.cyclone.map_files import map_ids, measure_maps, read_maps
from skyfold.files import unchanged
from skyfold.model.feature_files import ID, write_set
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    feature_set = job.params.feature_set
    measure = partial(resolve_name(feature_set["function"]), **feature_set["options"])
    with unchanged(feature_set["weights"]):
        names, cells = measure_maps(read_maps(job.input.maps), measure)
    as_bytes = partial(bytes_column, kind=pa.large_binary())
    columns = map(as_bytes if feature_set["arrays"] else number_column, cells.T)
    table = pa.Table.from_arrays([map_ids(job.input.maps), *columns], [ID, *names])
    write_set(table, job.output.features)
