"""Download hourly weather from Open-Meteo's archive."""

import json
import re
from contextlib import closing, suppress
from datetime import date

import httpx

from skyfold.errors import InputError
from skyfold.radar.open_meteo_files import VARIABLES, parse_json, reported_error
from skyfold.web import ATTEMPTS, Client, UnavailableError

ARCHIVE_URL = "https://archive-api.open-meteo.com/v1/archive"
_BAD_REQUEST = re.compile(r"(?i)invalid|parameter|must be|out of .*range|no data|api ?key")
"""Words of a reason that asking again will not change."""


def fetch_archive(
    lon: float,
    lat: float,
    first_day: date,
    last_day: date,
    url: str = ARCHIVE_URL,
    *,
    timeout: float = 60.0,
    first_wait: float = 4.0,
) -> bytes:
    """The archive's JSON for whole UTC days, checked to be readable.

    The waits between attempts double, and add up to the minute over which calls are limited.
    """
    query = {
        "latitude": f"{lat:.4f}",
        "longitude": f"{lon:.4f}",
        "start_date": f"{first_day:%Y-%m-%d}",
        "end_date": f"{last_day:%Y-%m-%d}",
        "hourly": ",".join(VARIABLES),
        "timezone": "GMT",
    }
    # A paying customer's address carries a key, which must survive here and in no message.
    source = url.partition("?")[0]
    try:
        with closing(Client(timeout, first_wait)) as client:
            content = client.get(httpx.URL(url).copy_merge_params(query), _damage)
    except httpx.InvalidURL as error:
        raise InputError(f"{source}: no weather from Open-Meteo: {error}") from None
    except UnavailableError as error:
        attempts = f" after {ATTEMPTS} attempts" if error.may_pass else ""
        cause = f"no weather from Open-Meteo{attempts}: {_reason(error)}"
        raise InputError(f"{source}: {cause}") from None
    parse_json(content, source)
    return content


def _damage(content: bytes) -> str | None:
    """A fault that comes after HTTP 200 has been sent shows only in the body."""
    if reason := reported_error(content):
        if _BAD_REQUEST.search(reason):
            raise UnavailableError(reason, may_pass=False)
        return reason
    try:
        json.loads(content)
    except ValueError:
        words = " ".join(re.sub(r"<[^>]*>|\?\S+", " ", content.decode(errors="replace")).split())
        return f"the reply is not JSON, or is cut short: {words[:100]!r}"
    return None


def _reason(error: UnavailableError) -> str:
    """The archive's own words, if it gave any."""
    if error.reply is not None:
        with suppress(ValueError, KeyError, TypeError):
            return f"{error.reply.json()['reason']} (HTTP {error.reply.status_code})"
    return str(error)
