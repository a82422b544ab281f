"""Lines in well-known text as EWKB, so that one decoder checks both forms."""

import re
import struct

import numpy as np
import shapely

START = r"(?i)^(?:SRID=(\d{1,9});)?\s*LINESTRING"


def as_ewkb(text: str) -> bytes | None:
    """A LineString, with or without PostGIS's `SRID=4326;`. None if it cannot be read."""
    if not (start := re.match(START, text)):
        return None
    # GEOS refuses a line of one point, so that is read as a point.
    kind = "LINESTRING" if "," in text else "POINT"
    with np.errstate(invalid="ignore"):  # a NaN coordinate is refused later, by name
        shape = shapely.from_wkt(kind + text[start.end() :], on_invalid="ignore")
    if shape is None or shape.is_empty:
        return None
    shape = shapely.set_srid(shape, int(start[1] or 4326))
    wkb: bytes = shapely.to_wkb(shape, byte_order=1, include_srid=True)
    return wkb if kind == "LINESTRING" else b"\1\2" + wkb[2:9] + struct.pack("<I", 1) + wkb[9:]
