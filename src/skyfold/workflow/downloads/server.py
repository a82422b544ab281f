"""Getting files over HTTP, with patience for faults that may pass."""

import threading
from collections.abc import Callable
from importlib.metadata import version
from urllib.parse import quote

import httpx
import tenacity

from skyfold.errors import InputError

ATTEMPTS = 5
FIRST_WAIT = 1.0
LONGEST_WAIT = 60.0
TIMEOUT = 30.0


class UnavailableError(InputError):
    """A file that the server did not deliver whole."""

    def __init__(self, cause: str, status: int | None = None, retry_after: str = "") -> None:
        super().__init__(cause)
        self.absent = status == httpx.codes.NOT_FOUND
        self.may_pass = status in (None, 408, 429) or httpx.codes.is_server_error(status or 0)
        self.retry_after = float(retry_after) if retry_after.isdecimal() else 0.0


class Server:
    """A folder on the web. Threads may share it."""

    def __init__(self, address: str) -> None:
        try:
            self._root = httpx.URL(address)
        except httpx.InvalidURL:
            self._root = httpx.URL()
        if self._root.scheme not in ("http", "https") or not self._root.host:
            raise InputError("--source must be an address that starts with http:// or https://")
        # The rest of an address may hold a password or a key.
        self.host = self._root.netloc.decode()
        self._interrupted = threading.Event()
        self._client = httpx.Client(
            # Source Cooperative is reported to refuse Python's own user agent.
            headers={"User-Agent": f"skyfold/{version('skyfold')}"},
            timeout=TIMEOUT,
            follow_redirects=True,
        )

    def address(self, name: str) -> str:
        folder = self._root.path.rstrip("/")
        return str(self._root.copy_with(path=quote(f"{folder}/{name}")))

    def get(self, address: str, damage: Callable[[bytes], str | None] = lambda _: None) -> bytes:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: getattr(error, "may_pass", False)),
            stop=tenacity.stop_after_attempt(ATTEMPTS)
            | tenacity.stop_when_event_set(self._interrupted),
            wait=_wait,
            sleep=self._sleep,
            reraise=True,
        )
        return retrying(self._get_once, address, damage)

    def interrupt(self) -> None:
        """Make all threads give up waiting for another attempt."""
        self._interrupted.set()

    def close(self) -> None:
        self._client.close()

    def _sleep(self, seconds: float) -> None:
        self._interrupted.wait(seconds)

    def _get_once(self, address: str, damage: Callable[[bytes], str | None]) -> bytes:
        try:
            reply = self._client.get(address)  # A body shorter than announced raises here.
        except httpx.HTTPError as error:
            raise UnavailableError(str(error) or type(error).__name__) from None
        if reply.status_code != httpx.codes.OK:
            cause = f"HTTP {reply.status_code} {reply.reason_phrase}"
            raise UnavailableError(cause, reply.status_code, reply.headers.get("Retry-After", ""))
        if flaw := damage(reply.content):
            raise UnavailableError(flaw)
        return reply.content


def _wait(state: tenacity.RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "retry_after", 0.0)
    return min(max(asked, tenacity.wait_exponential(FIRST_WAIT)(state)), LONGEST_WAIT)
