from datetime import date
from typing import Any

from skyfold.files import atomic, is_damaged
from skyfold.radar.open_meteo import fetch_archive
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake, drafts=False) as job:
    if not job.output.answer.exists() or is_damaged(job.output.answer):
        lon, lat, first, last, *_ = snakemake.wildcards.request.split("_")
        period = date.fromisoformat(first), date.fromisoformat(last)
        server = {"url": job.params.url} if job.params.url else {}
        with atomic(job.output.answer) as draft:
            draft.write_bytes(fetch_archive(float(lon), float(lat), *period, **server))
