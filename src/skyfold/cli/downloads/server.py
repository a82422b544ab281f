"""The folder on the web that is fetched from."""

import json
from functools import partial
from urllib.parse import quote

import httpx

from skyfold.cli.downloads.checks import damage
from skyfold.errors import InputError
from skyfold.web import Client, UnavailableError

FIRST_WAIT = 1.0
TIMEOUT = 30.0


class Server:
    """A server of a public data set."""

    def __init__(self, address: str) -> None:
        try:
            self._root = httpx.URL(address)
        except httpx.InvalidURL:
            self._root = httpx.URL()
        if self._root.scheme not in ("http", "https") or not self._root.host:
            raise InputError("--source must be an address that starts with http:// or https://")
        self.client = Client(TIMEOUT, FIRST_WAIT)
        self.hashes: dict[str, str] = {}

    def address(self, name: str) -> httpx.URL:
        """The URL of a file."""
        return self._root.copy_with(path=quote(f"{self._root.path.rstrip('/')}/{name}"))

    def read_hashes(self, git_tree: httpx.URL | str) -> None:
        """Take the hash of each path from a reply of GitHub's "get a tree"."""
        try:
            entries = json.loads(self.client.get(git_tree))["tree"]
            self.hashes = {entry["path"]: entry["sha"] for entry in entries}
        except (ValueError, KeyError, TypeError) as error:
            # GitHub rations listings per address, which a classroom soon uses up.
            cause = error if isinstance(error, UnavailableError) else "the reply is not a git tree"
            print(f"No list of hashes ({cause}), so only lengths and images are checked.")

    def get(self, name: str) -> bytes:
        """A file's checked content."""
        check = partial(damage, name, listed_hash=self.hashes.get(name))
        try:
            return self.client.get(self.address(name), check)
        except UnavailableError as error:
            # The rest of the address may hold a password or a key.
            error.args = (f"{name} from {self._root.netloc.decode()}: {error}",)
            raise
