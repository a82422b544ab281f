"""Hourly weather, from files and from the archive's answer."""

from pathlib import Path

from skyfold.radar import weather
from skyfold.workflow.runner import Work


def read_weather(work: Work) -> None:
    knmi, open_meteo = ([*map(Path, work.settings[key])] for key in ("knmi", "open_meteo"))
    open_meteo += filter(None, [work.inputs["archive"]])
    weather.read_weather(knmi, open_meteo).to_parquet(work.outputs[0])
