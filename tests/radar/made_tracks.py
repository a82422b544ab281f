"""Small tracks for tests, from coordinates or from a CSV file."""

import numpy as np
import pandas as pd
import shapely

from skyfold.radar import decode_tracks

DEGREE = 111_195.08  # metres along a meridian


def hex_line(points, **options):
    line = shapely.set_srid(shapely.from_wkt(_wkt(points)), 4326)
    return shapely.to_wkb(line, hex=True, **{"include_srid": True} | options)


def _wkt(points):
    listed = ", ".join(" ".join(repr(float(value)) for value in point) for point in points)
    return f"LINESTRING ZM ({listed})"


def raw_table(lines, times):
    ids = [str(number) for number in range(len(lines))]
    summary = {"start": 0.0, "end": 60.0, "airspeed": 15.0, "min_z": 10.0, "max_z": 50.0}
    text = {"trajectory": lines, "trajectory_time": times, "radar_bird_size": "Small bird"}
    return pd.DataFrame({"id": ids, **text, **summary})


def flight(seconds, east, north, alt=30.0, rcs=-25.0, origin=(6.8, 53.45)):
    """One track from positions in metres."""
    seconds, east, north, alt, rcs = np.broadcast_arrays(seconds, east, north, alt, rcs)
    lon = (origin[0] + east / DEGREE / np.cos(np.radians(origin[1])) + 180) % 360 - 180
    points = np.column_stack([lon, origin[1] + north / DEGREE, alt, rcs])
    line = f"01020000E0E6100000{len(points).to_bytes(4, 'little').hex()}{points.tobytes().hex()}"
    return decode_tracks(raw_table([line], [str(seconds.tolist())]))


def read_raw(path):
    raw = pd.read_csv(path, dtype={"track_id": "str"}).rename(columns={"track_id": "id"})
    for name in ("start", "end"):
        raw[name] = raw[f"timestamp_{name}_radar_utc"].astype("datetime64[s]").astype("int64") * 1.0
    return raw
