"""Telling a row of units under the header from a first row of data."""

import re

import pyarrow as pa

from skyfold.tables.cells import GLANCE, is_text, plain_text
from skyfold.tables.numbers import looks_like_number
from skyfold.tables.times import looks_like_time

_SYMBOL = (
    r"[kcmdhnμu]?(?:m|g|s|l|pa|w|j|v|hz|mol|bar)|[kcfh%‰°$€£]|°[cfknew]|mb|kts?|kn|nmi|mi|ft|in"
    r"|[mk]ph|min|hr|sec|rad|db[a-z]*|pp[mbt]|psu|pct|percent|utc|iso8601|yyyy.*|kelvin|celsius"
    r"|deg[a-z]*(?:[ _][a-z]+)?|(?:knot|met(?:er|re)|second|minute|hour|day|year|count|okta)s?"
)
_UNIT = re.compile(rf"[\[(].*[\])]|(?:1/)?(?:(?:{_SYMBOL})[\^*]*-?\d?(?:[ /.*·]|$))+")
# What such a row holds over a column that has no unit.
_NO_UNIT = re.compile(r"\W*(?:units?|unitless|text|string|id|name|class|category|label|ts)?\W*")
_LONGEST = 60


def starts_with_units(cells: pa.Table) -> bool:
    """Whether the first row has units over numbers, and no id, number or time of its own."""
    units, words, unnamed, described, only_marks = 0, 0, True, False, True
    for position, values in enumerate(cells[:GLANCE].itercolumns()):
        if values[:1].null_count or not len(values):
            continue
        if not is_text(values) or len(values[0].as_buffer()) > _LONGEST:
            return False
        first = plain_text(values[:1])
        # The superscript of m² comes back as ^, and 1 is the unit of a ratio.
        cell = first[0].as_py()
        only_marks &= not re.search(r"\w", values[0].as_py())
        if cell is None or (_NO_UNIT.fullmatch(cell) and not _UNIT.fullmatch(cell)):
            continue
        if cell == "1" and position:
            continue
        if looks_like_number(first)[0] or looks_like_time(first)[0]:
            return False
        below, is_unit = plain_text(values[1:]).drop_null(), bool(_UNIT.fullmatch(cell))
        if not len(below):
            continue
        if cell in below.to_pylist():
            return False
        if (looks_like_number(below) | looks_like_time(below)).mean() > 0.5:
            units, words = units + is_unit, words + 1
        elif not position and (cell.isalnum() or not is_unit):
            return False
        else:
            described |= not is_unit
        unnamed &= position > 0
    if only_marks:
        return len(cells) > 1 and len(cells.columns) > 1
    if described:
        return unnamed and units > 1
    # Any one of these signs could be a slip in a row of data.
    return words > 0 and (units > 0) + (words > 1) + unnamed > 1
