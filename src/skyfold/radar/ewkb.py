"""Decode hex EWKB lines and their lists of seconds, all tracks at once."""

import binascii
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skyfold.radar.segments import Flags, Floats, Integers, offsets_of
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
SRID_FLAG = 0x20000000
LINE_ZM = (0xC0000002, 3002)  # as EWKB and as ISO WKB spell it
LINE_WITHOUT_Z_OR_M = (2, 0x80000002, 0x40000002, 1002, 2002)
POINT_BYTES = 32
NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"

Bytes = NDArray[np.uint8]


def decode_tracks(raw: pd.DataFrame) -> Tracks:
    """Tracks from the summary columns and the text columns `trajectory` and `trajectory_time`."""
    lines, times = _text(raw, "trajectory"), _text(raw, "trajectory_time")
    most_points = (pc.binary_length(lines).to_numpy() // (2 * POINT_BYTES)).sum()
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
    summary = raw[list(SUMMARY_COLUMNS)].reset_index(drop=True)
    return Tracks(offsets, lon, lat, alt, rcs, seconds, summary)


def _decode(lines: pa.Array, times: pa.Array) -> tuple[Integers, list[Floats]]:
    offsets, coordinates = _decode_lines(*_unhex(lines))
    for (name, limit), values in zip(LIMITS.items(), coordinates, strict=True):
        _check_coordinate(name, limit, values, offsets)
    return offsets, [*coordinates, _decode_seconds(times, offsets)]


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


def _contents(array: pa.Array) -> tuple[Bytes, Integers]:
    """The bytes of a large string or binary array end to end, and where each item starts."""
    _, offset_buffer, content = array.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(array) + 1, array.offset * 8)
    return np.frombuffer(content, np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def _unhex(text: pa.LargeStringArray) -> tuple[Bytes, Integers]:
    def convert(digits: Bytes, offsets: Integers) -> tuple[Bytes, Integers]:
        if (offsets % 2).any():
            raise binascii.Error
        return np.frombuffer(binascii.unhexlify(digits.data), np.uint8), offsets // 2

    try:
        return convert(*_contents(text))
    except binascii.Error:
        text = pc.replace_substring_regex(pc.ascii_trim_whitespace(text), r"^(\\+|0)[xX]", "")
    is_hex = pc.match_substring_regex(text, "^([0-9a-fA-F]{2})+$")
    _refuse(~np.asarray(is_hex), "trajectory is not whole bytes of hexadecimal EWKB")
    return convert(*_contents(text))


def _decode_lines(content: Bytes, bounds: Integers) -> tuple[Integers, Floats]:
    """The offsets of the lines' points, and one row for each of the four coordinates."""
    starts, sizes = bounds[:-1], np.diff(bounds)
    _refuse(sizes < 9, "trajectory is too short to be EWKB")
    _refuse(content[starts] > 1, "trajectory is not EWKB: it must start with 00 or 01")
    big_endian = content[starts] == 0

    def word(at: Integers) -> Integers:
        words = content.take(at[:, None] + np.arange(4), mode="clip").view("<u4")[:, 0]
        return np.where(big_endian, words.byteswap(), words).astype(np.int64)

    kind = word(starts + 1)
    has_srid = (kind & SRID_FLAG) != 0
    kind &= ~SRID_FLAG
    _refuse(
        np.isin(kind, LINE_WITHOUT_Z_OR_M),
        "trajectory lacks Z (altitude) or M (RCS); it must be a LineString ZM",
    )
    _refuse(~np.isin(kind, LINE_ZM), "trajectory is not a LineString ZM")
    srid = np.where(has_srid, word(starts + 5), WGS84)
    _refuse(srid != WGS84, lambda i: f"trajectory has SRID {srid[i]}; it must be {WGS84}")
    header = np.where(has_srid, 13, 9)
    counts = word(starts + header - 4)
    _refuse(
        sizes != header + counts * POINT_BYTES,
        lambda i: f"trajectory declares {counts[i]} points, which do not fit its {sizes[i]} bytes",
    )
    _refuse(counts == 0, "trajectory has no points")
    _refuse(
        counts > MAX_POINTS,
        lambda i: f"trajectory has {counts[i]:,} points; the limit is {MAX_POINTS:,}",
    )

    # Seen as alternating headers and bodies, one `take` joins the bodies into aligned doubles.
    cuts = np.append(np.column_stack([starts, starts + header]), bounds[-1])
    buffers = [None, pa.py_buffer(cuts), pa.py_buffer(content)]
    pieces = pa.Array.from_buffers(pa.large_binary(), len(cuts) - 1, buffers)
    points = _contents(pieces.take(np.arange(1, len(pieces), 2)))[0].view("<f8").reshape(-1, 4)
    if big_endian.any():
        points = np.where(np.repeat(big_endian, counts)[:, None], points.byteswap(), points)
    return offsets_of(counts), np.ascontiguousarray(points.T)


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
