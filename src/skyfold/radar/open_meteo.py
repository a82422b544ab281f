"""Download hourly weather from Open-Meteo's archive."""

from datetime import date

import httpx
import tenacity

from skyfold.errors import InputError
from skyfold.radar.open_meteo_files import VARIABLES, parse_json

ARCHIVE_URL = "https://archive-api.open-meteo.com/v1/archive"
ATTEMPTS = 5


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
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=tenacity.wait_exponential(first_wait),
        reraise=True,
    )
    try:
        # A paying customer's address carries a key, which must survive here and in no message.
        address = httpx.URL(url).copy_merge_params(query)
        with httpx.Client(timeout=timeout, follow_redirects=True) as client:
            reply = retrying(lambda: client.get(address).raise_for_status())
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        attempts = f" after {ATTEMPTS} attempts" if _may_pass(error) else ""
        cause = f"no weather from Open-Meteo{attempts}: {_explain(error)}"
        raise InputError(f"{url.partition('?')[0]}: {cause}") from None
    parse_json(reply.content, url.partition("?")[0])
    return reply.content


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        status = error.response.status_code
        return status == httpx.codes.TOO_MANY_REQUESTS or httpx.codes.is_server_error(status)
    return isinstance(error, httpx.TimeoutException | httpx.NetworkError | httpx.ProtocolError)


def _explain(error: Exception) -> str:
    if not isinstance(error, httpx.HTTPStatusError):
        return str(error) or type(error).__name__
    try:
        reason = error.response.json()["reason"]
    except (ValueError, KeyError, TypeError):
        reason = error.response.reason_phrase
    return f"{reason} (HTTP {error.response.status_code})"
