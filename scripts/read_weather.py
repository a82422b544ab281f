from typing import Any

from skyfold.radar.weather import read_weather
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    hours = read_weather(job.input.knmi, [*job.input.open_meteo, *job.input.archive])
    hours.to_parquet(job.output.hours)
