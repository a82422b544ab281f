"""How headers and class names are compared."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_COMPARED, _LISTED = 200, 12
_ALIKE = 0.55
_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2014\u00ad\u200b\u200e\u200f\u2060\ufeff]+")
# In `lag_-1` and `-1` the hyphen is a sign, which tells them from `lag_1` and `1`.
_SIGN = re.compile(r"(?<![^\s_])-(?=\d)")


@lru_cache(4096)
def normalise(name: str) -> str:
    """Drop letter case, Unicode form, spaces, underscores and hyphens."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return _SEPARATORS.sub("", _SIGN.sub("−", folded)) or folded.strip()


def absent(required: Sequence[str], columns: Sequence[str]) -> list[str]:
    """The required names that are not among the columns."""
    # The search for a header also passes rows of data, whose cells can be huge.
    present = {normalise(column[:_COMPARED]) for column in columns}
    return [name for name in required if normalise(name[:_COMPARED]) not in present]


def no_such_column(name: str, columns: Sequence[str]) -> str:
    """Say that a column is missing, and which one is much like it, or else which there are."""
    by_key = {normalise(column[:_COMPARED]): column[:_COMPARED] for column in columns if column}
    nearest = difflib.get_close_matches(normalise(name), by_key, n=1, cutoff=_ALIKE)
    if nearest:
        return f"no column {name!r}; the nearest is {by_key[nearest[0]]!r}"
    listed = [repr(column[:40]) for column in by_key.values()]
    listed[_LISTED:] = ["…"] * (len(listed) > _LISTED)
    return f"no column {name!r}" + (f" among {', '.join(listed)}" if listed else "")
