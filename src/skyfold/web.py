"""Getting files over HTTP, with patience for faults that may pass."""

import threading
from collections.abc import Callable
from importlib.metadata import version

import httpx
import tenacity

from skyfold.errors import InputError

ATTEMPTS = 5
LONGEST_WAIT = 60.0


class UnavailableError(InputError):
    """A file that was not delivered whole. The message leaves out the address and any key in it."""

    def __init__(self, cause: str, may_pass: bool, reply: httpx.Response | None = None) -> None:
        super().__init__(cause)
        self.may_pass, self.reply = may_pass, reply

    @property
    def absent(self) -> bool:
        """Whether the server has no such file."""
        return self.reply is not None and self.reply.status_code == httpx.codes.NOT_FOUND

    @property
    def retry_after(self) -> float:
        """The seconds that the server asks to wait."""
        asked = "" if self.reply is None else self.reply.headers.get("Retry-After", "")
        return float(asked) if asked.isdecimal() else 0.0


class Client:
    """The waits between attempts double, unless the server asks for more. Threads may share it."""

    def __init__(self, timeout: float, first_wait: float) -> None:
        self._doubling = tenacity.wait_exponential(first_wait)
        self._interrupted = threading.Event()
        self._http = httpx.Client(
            # Source Cooperative is reported to refuse Python's own user agent.
            headers={"User-Agent": f"skyfold/{version('skyfold')}"},
            timeout=timeout,
            follow_redirects=True,
        )

    def get(
        self, address: httpx.URL | str, damage: Callable[[bytes], str | None] = lambda _: None
    ) -> bytes:
        """`damage` says what is wrong with a reply's content, which is then asked for again."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: getattr(error, "may_pass", False)),
            stop=tenacity.stop_after_attempt(ATTEMPTS)
            | tenacity.stop_when_event_set(self._interrupted),
            wait=self._wait,
            sleep=self._sleep,
            reraise=True,
        )
        return retrying(self._get_once, address, damage)

    def interrupt(self) -> None:
        """Make all threads give up waiting for another attempt."""
        self._interrupted.set()

    def close(self) -> None:
        """End its connections."""
        self._http.close()

    def _get_once(self, address: httpx.URL | str, damage: Callable[[bytes], str | None]) -> bytes:
        try:
            reply = self._http.get(address)  # A body shorter than announced raises here.
        except httpx.HTTPError as error:
            may_pass = not isinstance(error, httpx.UnsupportedProtocol)
            raise UnavailableError(str(error) or type(error).__name__, may_pass) from None
        if reply.status_code != httpx.codes.OK:
            cause = f"{reply.reason_phrase} (HTTP {reply.status_code})"
            may_pass = reply.is_server_error or reply.status_code in (408, 429)
            raise UnavailableError(cause, may_pass, reply)
        if flaw := damage(reply.content):
            raise UnavailableError(flaw, may_pass=True)
        return reply.content

    def _wait(self, state: tenacity.RetryCallState) -> float:
        asked = getattr(state.outcome and state.outcome.exception(), "retry_after", 0.0)
        return min(max(asked, self._doubling(state)), LONGEST_WAIT)

    def _sleep(self, seconds: float) -> None:
        self._interrupted.wait(seconds)
