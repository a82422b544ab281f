"""The one request to Open-Meteo's archive for a site and a period."""

from datetime import date

from skyfold.radar.open_meteo import fetch_archive
from skyfold.workflow.runner import Work


def fetch_weather(work: Work) -> None:
    lon, lat = work.settings["site"]
    first, last = (date.fromisoformat(work.settings[end]) for end in ("first", "last"))
    server = {"url": work.settings["url"]} if work.settings["url"] else {}
    work.outputs[0].write_bytes(fetch_archive(lon, lat, first, last, **server))
