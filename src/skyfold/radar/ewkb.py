"""Decode lines in hex EWKB or in WKT with Shapely, many tracks at once."""

import binascii
import struct
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import shapely
from numpy.typing import NDArray

from skyfold.errors import InputError
from skyfold.radar import wkt
from skyfold.radar.readings import without_codes
from skyfold.radar.segments import Flags, Floats, Integers, Segments, offsets_of
from skyfold.radar.tracks import (
    POINT_COLUMNS,
    SUMMARY_COLUMNS,
    TRACKS_PER_BATCH,
    TrackError,
    Tracks,
)

MAX_POINTS = 100_000
LIMITS = {"longitude": 180.0, "latitude": 90.0, "altitude": 100_000.0, "RCS": 1_000.0}
"""The largest possible magnitude of each coordinate, in the order in which they are stored."""

WGS84 = 4326
POINT_BYTES, M_BYTES = 32, 8
HEADER_BYTES, SRID_BYTES = 9, 4
LONE_BYTES = HEADER_BYTES + SRID_BYTES + POINT_BYTES
LINE_STARTS = frozenset(
    struct.pack(layout, byte_order, kind | srid_flag)
    for byte_order, layout in enumerate([">BI", "<BI"])
    for kind in (2, 0x80000002, 0x40000002, 0xC0000002, 1002, 2002, 3002)
    for srid_flag in (0, 0x20000000)
)
"""The first five bytes of any LineString: plain, Z, M or ZM, as EWKB or as ISO WKB."""

NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def decoded(raw: pd.DataFrame, file: object) -> Tracks:
    """As `decode_tracks`, with a fault traced to its `line` of the user's file."""
    try:
        return decode_tracks(raw)
    except TrackError as error:
        row = raw.iloc[error.position]
        raise InputError(f"{file}, line {row['line']}: track {row['id']}: {error}") from error


def decode_tracks(raw: pd.DataFrame) -> Tracks:
    """Tracks from the summary columns and the text columns `trajectory` and `trajectory_time`.

    Of the summary, only `id`, `start` and `end` are needed.
    """
    lines, times = _text(raw, "trajectory"), _text(raw, "trajectory_time")
    most_points = (pc.binary_length(times).to_numpy() // 2 + 1).sum()  # a digit and a comma each
    points = np.empty((len(POINT_COLUMNS), most_points))
    offsets = np.zeros(len(raw) + 1, dtype=np.int64)
    # Small batches reuse their memory, where one large one would wait for fresh pages.
    for start in range(0, len(raw), TRACKS_PER_BATCH):
        batch = slice(start, start + TRACKS_PER_BATCH)
        try:
            own, columns = _decode(lines[batch].combine_chunks(), times[batch].combine_chunks())
        except TrackError as error:
            error.position += start
            raise
        own += offsets[start]
        offsets[start : start + len(own)] = own
        np.stack(columns, out=points[:, own[0] : own[-1]])
    lon, lat, alt, rcs, seconds = points[:, : offsets[-1]]
    summary = raw.reindex(columns=SUMMARY_COLUMNS).reset_index(drop=True)
    summary["radar_bird_size"] = summary["radar_bird_size"].astype("str")
    heights = Segments(np.diff(offsets))
    for name, limit in (("min_z", heights.min), ("max_z", heights.max)):
        stated = summary[name].to_numpy(float)
        summary[name] = without_codes(stated, "altitude") if name in raw else limit(alt)
    summary["airspeed"] = without_codes(summary["airspeed"].to_numpy(float), "airspeed")
    return Tracks(offsets, lon, lat, alt, rcs, seconds, summary)


def _decode(lines: pa.Array, times: pa.Array) -> tuple[Integers, list[Floats]]:
    offsets, coordinates, has_m = _decode_lines(_as_bytes(lines))
    lon, lat, alt, rcs = coordinates
    stated = rcs if has_m.all() else np.where(has_m.repeat(np.diff(offsets)), rcs, 0)
    readings = without_codes(alt, "altitude", blank=0), without_codes(stated, "rcs", blank=0)
    for (name, limit), values in zip(LIMITS.items(), (lon, lat, *readings), strict=True):
        _check_coordinate(name, limit, values, offsets)
    alt, rcs = without_codes(alt, "altitude"), without_codes(rcs, "rcs")
    return offsets, [lon, lat, alt, rcs, _decode_seconds(times, offsets)]


def _refuse(
    faulty: Flags, cause: str | Callable[[int], str], offsets: Integers | None = None
) -> None:
    """Raise for the first flag that is set: one per track, or one per point given `offsets`."""
    if faulty.any():
        index = int(faulty.argmax())
        track = index if offsets is None else int(np.searchsorted(offsets, index, "right")) - 1
        raise TrackError(cause if isinstance(cause, str) else cause(index), track)


def _text(raw: pd.DataFrame, name: str) -> pa.ChunkedArray:
    text = pa.chunked_array(pa.array(raw[name].astype("str"), pa.large_string()))
    _refuse(np.asarray(pc.binary_length(text).fill_null(0)) == 0, f"{name} is empty")
    return text


def _as_bytes(text: pa.LargeStringArray) -> list[bytes]:
    """Shapely reads hex too, but several times slower than bytes."""
    try:
        return [binascii.unhexlify(line) for line in text.cast(pa.large_binary()).to_pylist()]
    except binascii.Error:
        text = pc.replace_substring_regex(pc.ascii_trim_whitespace(text), r"^(\\+|0)[xX]", "")
    is_hex = pc.match_substring_regex(text, "^([0-9a-fA-F]{2})+$")
    lines = [
        binascii.unhexlify(line) if hexadecimal else wkt.as_ewkb(line)
        for line, hexadecimal in zip(text.to_pylist(), is_hex.to_pylist(), strict=True)
    ]
    _refuse(
        np.array([line is None for line in lines]),
        "trajectory is neither whole bytes of hexadecimal EWKB nor a LINESTRING in WKT",
    )
    return [line for line in lines if line is not None]


def _decode_lines(wkb: list[bytes]) -> tuple[Integers, Floats, Flags]:
    """The offsets of the lines' points, a row for each coordinate, and which lines have M."""
    sizes = np.fromiter(map(len, wkb), np.int64)
    _check_before_decoding(wkb, sizes)
    # GEOS refuses a line of one point, so it is given that point twice and the copy is dropped.
    lone, readable = np.zeros(len(wkb), dtype=bool), wkb.copy()
    for i in np.flatnonzero((sizes > POINT_BYTES) & (sizes <= LONE_BYTES)):
        width = POINT_BYTES if sizes[i] >= HEADER_BYTES + POINT_BYTES else POINT_BYTES - M_BYTES
        header, point = wkb[i][:-width], wkb[i][-width:]
        count = struct.Struct("<I" if header[0] else ">I")
        if header.endswith(count.pack(1)):
            lone[i], readable[i] = True, header[: -count.size] + count.pack(2) + point * 2
    with np.errstate(invalid="ignore"):  # a NaN coordinate is refused later, by name
        lines = shapely.from_wkb(readable, on_invalid="ignore")
    counts = shapely.get_num_points(lines).astype(np.int64) - lone
    _check_lines(lines, counts, sizes)
    offsets = offsets_of(counts)
    points = shapely.get_coordinates(lines, include_z=True, include_m=True)
    if lone.any():
        points = np.delete(points, offsets_of(counts + lone)[:-1][lone] + 1, axis=0)
    return offsets, np.ascontiguousarray(points.T), shapely.has_m(lines)


def _check_before_decoding(wkb: list[bytes], sizes: Integers) -> None:
    _refuse(sizes < HEADER_BYTES, "trajectory is too short to be EWKB")
    # GEOS accepts any first byte, and deeply nested collections crash it, so it only gets lines.
    _refuse(
        np.array([line[:5] not in LINE_STARTS for line in wkb]),
        lambda i: (
            "trajectory is not a LineString"
            if wkb[i][0] in (0, 1)
            else "trajectory is not EWKB: it must start with 00 or 01"
        ),
    )
    room = sizes // POINT_BYTES
    _refuse(
        room > MAX_POINTS,
        lambda i: f"trajectory is as long as {room[i]:,} points; the limit is {MAX_POINTS:,}",
    )


def _check_lines(lines: NDArray[np.object_], counts: Integers, sizes: Integers) -> None:
    _refuse(
        shapely.is_missing(lines),
        lambda i: f"trajectory is cut short or damaged: its points do not fit its {sizes[i]} bytes",
    )
    _refuse(~shapely.has_z(lines), "trajectory lacks Z (altitude); it must be a LineString Z or ZM")
    srid = shapely.get_srid(lines)
    has_srid = srid != 0
    _refuse(
        has_srid & (srid != WGS84), lambda i: f"trajectory has SRID {srid[i]}; it must be {WGS84}"
    )
    # GEOS ignores what follows the last point, and gives SRID 0 also where none is stored.
    width = POINT_BYTES - M_BYTES * ~shapely.has_m(lines)
    spare = sizes - (HEADER_BYTES + has_srid * SRID_BYTES + counts * width)
    _refuse(
        ~has_srid & (spare == SRID_BYTES),
        f"trajectory has SRID 0 instead of {WGS84}, or {SRID_BYTES} bytes after its last point",
    )
    _refuse(spare != 0, lambda i: f"trajectory has {spare[i]} bytes after its last point")
    _refuse(counts == 0, "trajectory has no points")


def _check_coordinate(name: str, limit: float, values: Floats, offsets: Integers) -> None:
    _refuse(
        ~((values >= -limit) & (values <= limit)),
        lambda i: f"trajectory has the impossible {name} {values[i]:g}",
        offsets,
    )


def _decode_seconds(text: pa.LargeStringArray, offsets: Integers) -> Floats:
    try:
        lists = pc.split_pattern(pc.ascii_trim(text, "[]"), ", ")
        numbers = lists.flatten().cast(pa.float64())
    except pa.ArrowInvalid:
        lists = _split_any_list(text)
        numbers = lists.flatten().cast(pa.float64())
    found, counts = lists.value_lengths().to_numpy(), np.diff(offsets)
    _refuse(
        found != counts, lambda i: f"trajectory_time has {found[i]} times for {counts[i]} points"
    )
    seconds: Floats = numbers.to_numpy()
    _refuse(~np.isfinite(seconds), lambda i: f"trajectory_time holds {seconds[i]}", offsets)
    backwards = seconds[1:] < seconds[:-1]
    backwards[offsets[1:-1] - 1] = False
    _refuse(
        backwards,
        lambda i: f"trajectory_time goes backwards, from {seconds[i]:g} to {seconds[i + 1]:g}",
        offsets,
    )
    return seconds


def _split_any_list(text: pa.LargeStringArray) -> pa.ListArray:
    """Split lists as JSON, PostgreSQL, NumPy or R print them."""
    punctuation = r"""np\.float\d+|array|^c\(|[][(){},;|"']"""
    spaced = pc.replace_substring_regex(text, punctuation, " ")
    lists = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(spaced))
    words = lists.flatten()
    _refuse(
        ~np.asarray(pc.match_substring_regex(words, NUMBER)),
        lambda i: f"trajectory_time holds {words[i].as_py()[:20]!r}, which is not a number",
        lists.offsets.to_numpy(),
    )
    return lists
