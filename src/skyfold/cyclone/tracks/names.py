"""The spellings of a storm's id and name."""

import re

from skyfold.tables import normalise

_BASIN = "(AL|EP|CP|WP|IO|SH|SL|SI|SP|BB|AS)"
# IBTrACS names the sub-basin in the ids of storms that are still active.
_WIDER_BASIN = {"SI": "SH", "SP": "SH", "BB": "IO", "AS": "IO"}
_NO_NAME = re.compile(r"|unnamed|notnamed|noname|nameless|invest|genesis\d*")


def storm_code(storm: str) -> str:
    """HURDAT2's `AL022024` for a frame's `2024al02`."""
    return re.sub(r"^(\d{4})([A-Z]{2}\d\d)$", r"\2\1", storm.upper())


def name_key(name: str) -> str:
    """What all spellings of one id or name have in common."""
    key = storm_code(normalise(name))
    if found := re.fullmatch(rf"B?{_BASIN}(\d{{6}})", key):
        return _WIDER_BASIN.get(found[1], found[1]) + found[2]
    return key


def is_name(text: str) -> bool:
    """Whether this is more than a stand-in, such as `UNNAMED`."""
    return not _NO_NAME.fullmatch(normalise(text))
