"""The jobs that give a split its hourly weather."""

from pathlib import Path

from skyfold.workflow.files import digest
from skyfold.workflow.job import Job
from skyfold.workflow.planning.builder import Builder


def add_weather(builder: Builder, split: str) -> Job:
    weather, site = builder.task.weather, builder.inventory.description.site
    assert weather
    files = weather.files()
    after = {
        f"{source} weather": [builder.inventory.files[str(Path(path))] for path in paths]
        for source, paths in files.items()
    }
    archive = None
    if weather.archive and site:
        first, last = builder.inventory.splits[split].period
        request = {"site": site, "first": first, "last": last, "url": weather.archive_url}
        name = f"{site[0]}_{site[1]}_{first}_{last}"
        archive = f"archive/{name}.json"
        # An answer is data: only another request calls for another, never a change of code.
        fetch = builder.add("fetch_weather", name, outputs=[archive], settings=request)
        fetch.basis = {"input request": digest(request)}
        after["archived weather"] = [fetch.key]
    name = split if archive else "files"
    job = builder.add(
        "read_weather",
        name,
        outputs=[f"weather/{name}.parquet"],
        inputs={"archive": archive},
        after=after,
    )
    job.settings.update(files)
    return job
