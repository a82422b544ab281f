import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skyfold.errors import InputError
from skyfold.tables import iter_table, normalise, read_table

CLEAN = "image_id,wind\n007,12.5\nNA,30\n"
SAME_AS_CLEAN = {
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "gzip": gzip.compress(CLEAN.encode()),
    "decimal comma": "image_id;wind\n007;12,5\n;\n;;;\nNA;30\n",
    "tabs": CLEAN.replace(",", "\t"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": 'Winds, "final, 2024, v2\n\n' + CLEAN,
    "commented header": "# wind : knots\n# image_id,  wind\n#\n  007,  12.5\n   NA,    30\n",
    "header spelling": CLEAN.replace("image_id,wind", '"Image\nID", WIND '),
    "empty rows": "image_id,wind\n\n007,12.5\n   \n,\nNA,30\n\n",
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "padded header": CLEAN.replace("wind", "wind,"),
    "padded row": CLEAN.replace("30", "30,,"),
    "padded rows": "image_id,wind\n007,12.5,\nNA,30,\n",
    "empty rows only of other widths": "image_id,wind\n,,,\n007,12.5\n \nNA,30\n,,\n",
    "spaces before quotes": 'image_id, wind\n007, "12.5"\nNA, "30"\n',
    "row numbers": ",image_id,wind\n0,007,12.5\n1,NA,30\n",
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_saved_forms_read_as_the_clean_file(saved, form):
    table = read_table(saved(SAME_AS_CLEAN[form], "vent d'été.csv"), ["image_id", "wind"])
    assert list(map(normalise, table.columns)) == ["imageid", "wind"]
    assert table.text("Image-ID").tolist() == ["007", "NA"]
    assert table.numbers("wind").tolist() == [12.5, 30]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("\n,,\n", "the file is empty"),
        ("id,wind\n,\n", "a header but no rows"),
        ("id,wind", "a header but no rows"),
        ("Title\nid,wnd,x\n1,2,3\n", "no column 'wind'; the nearest is 'wnd'"),
        ("name;wnd\nfirst;2\n", "no column 'id'"),
        ("id,wind,Wind\n1,2,3\n", "'wind' and 'Wind' have the same name"),
        ("id,wind\n1,2\n\n3\n", "line 4: .* 1 cell.* header has 2"),
        ("id,wind\n1,2,5\n", "line 2: .* 3 cell.* header has 2"),
        ("id,wind,\n1,2,5\n", "line 2: column 3 has a value but no name"),
        ('id,wind\n1,2\n3,"4\n5,6\n', "line 3: a quote"),
        ('id,wind\n1,"2\n3,"4\n5,6\n', "line 2: a quote"),
        ('id,wind,x\n1,"2,3\n4,"5,6\n', "line 2: a quote"),
        ('id,wind\n1,2\n3, "4\n5,6\n', "line 3: a quote"),
        ("id,wind\n \n \n", "a header but no rows"),
        ("id,wind\n1,2\nTotal,2\n", "line 3: .* totals"),
        (b"id,wind\n" + b"1,2\n" * 300 + b"caf\xe9,2\n", "line 302: .* not UTF-8"),
        ("id,wind\n".encode("utf-16"), "line 1: .* not UTF-8"),
        (gzip.compress(b"id,wind\n" + b"1,2\n" * 9000, mtime=0)[:-12], "cannot be read"),
        (b"PAR1\x15broken", "cannot be read"),
        (b"PK\x03\x04", "workbook"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_faults_are_named(saved, content, message):
    with pytest.raises(InputError, match=rf"table\.csv.*{message}"):
        read_table(saved(content), ["id", "wind"])


def test_absent_file(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_table(tmp_path / "absent.csv", [])


def test_total_can_be_a_category(saved):
    assert len(read_table(saved("eclipse,id\ntotal,1\ntotal,2\n"), ["id"])) == 2


def test_one_column(saved):
    table = read_table(saved("Test set\nFilename\na b.jpg\n\nc;d.jpg\n"), ["filename"])
    assert table.text("filename").tolist() == ["a b.jpg", "c;d.jpg"]
    assert table.lines.tolist() == [3, 5]


def test_a_cell_as_long_as_the_longest_track(saved):
    table = read_table(saved(f"id,track\n1,{'AB' * 5_000_000}\n2,CD\n"), ["id"])
    assert table.text("track").str.len().tolist() == [10_000_000, 2]


def test_padded_quotes(saved):
    table = read_table(saved('id,note\n1, "a, b"\n2,   "c ""d"""\n3, "e\nf"\n'), ["id"])
    assert table.text("note").tolist() == ["a, b", 'c "d"', "e\nf"]


def test_header_is_found_without_required_names(saved):
    assert read_table(saved("Title,\n" + CLEAN), []).columns == ["image_id", "wind"]
    assert read_table(saved("name\na;b\n"), []).columns == ["name"]


def test_block_above_the_header(saved):
    table = read_table(saved("lat;offset;zone\n52,5;3600;CET\n\ntime;rain\n1;2\n"), ["time"])
    assert table.above(["offset"]).numbers("lat").tolist() == [52.5]
    assert table.above(["elevation"]) is None


def test_names():
    assert normalise("Cafe\u0301 ID") == normalise("café-id") == normalise("CAFÉ_ID")
    assert len({normalise(name) for name in ("1", "-1", "lag_1", "lag_-1", "-", "_")}) == 6


def test_parquet_types_and_indexes(tmp_path):
    path = tmp_path / "table.parquet"
    frame = pd.DataFrame(
        {
            "code": [12, None],
            "class": pd.Categorical(["a", "b"]),
            "narrow": np.float32([0.1, np.inf]),
            "flag": [True, False],
            "blob": [b"\x01\xab", b"\xff"],
            "steps": [[0.0, 1.5], [0.0]],
            "zoned": pd.to_datetime(["1970-01-01 01:00:01.5+01:00", None]),
            "day": pd.to_datetime(["1970-01-02", "1970-01-03"]).date,
            "span": pd.to_timedelta([90, 1], unit="s"),
            "nothing": [None, None],
        },
        index=pd.RangeIndex(5, 9, 2, name="id"),
    )
    frame.to_parquet(path)
    table = read_table(path, ["id"])
    assert table.text("id").tolist() == ["5", "7"]
    assert table.text("code", blank_ok=True)[0] == "12"
    assert [table.text(name)[0] for name in ("class", "blob", "steps")] == [
        "a",
        "01AB",
        "[0.0, 1.5]",
    ]
    np.testing.assert_array_equal(table.numbers("narrow"), [0.1, np.nan])
    assert [table.numbers(name)[0] for name in ("flag", "span")] == [1, 90]
    assert [table.times(name, blank_ok=True)[0] for name in ("zoned", "day")] == [1.5, 86400]
    kinds = "number number text number number text text time time number empty"
    assert [table.kind(name) for name in table.columns] == kinds.split()
    assert table.text("nothing", blank_ok=True).isna().all()
    with pytest.raises(InputError, match="row 2: column 'code' is blank"):
        table.text("code")

    frame.set_axis([9, 1]).rename_axis(None).to_parquet(path, index=True)
    assert read_table(path, []).columns == list(frame.columns)


@given(
    rows=st.lists(st.lists(st.text('ab ,;"\né', max_size=5), min_size=2, max_size=2), min_size=1),
    delimiter=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    gap=st.sampled_from(["", "\n", " \n"]),
    size=st.integers(1, 4),
)
def test_every_row_arrives_with_its_line(saved, rows, delimiter, line_end, gap, size):
    file, lines = io.StringIO(newline=""), []
    writer = csv.writer(file, delimiter=delimiter, lineterminator=line_end)
    writer.writerow(["id", "a", "b"])
    for number, row in enumerate(rows):
        lines.append(file.getvalue().count("\n") + 1)
        writer.writerow([number, *row])
        file.write(gap)
    chunks = list(iter_table(saved(file.getvalue()), ["id"], size))
    assert all(len(chunk) == size for chunk in chunks[:-1])
    assert [line for chunk in chunks for line in chunk.lines] == lines
    for index, name in enumerate("ab"):
        cells = [cell for chunk in chunks for cell in chunk.text(name, blank_ok=True).fillna("")]
        assert cells == [row[index].strip() for row in rows]


@pytest.mark.parametrize("form", ["regular", "irregular", "parquet"])
def test_chunks_span_the_blocks_of_a_large_file(saved, form):
    rows = [f"{number},{'AB' * 2000}\n" for number in range(2500)]
    rows[1] = '1,"two\nlines"\n'
    if form == "irregular":
        for number in range(1000, 1100):  # Across the end of the first block.
            rows[number] = rows[number].replace("\n", ",\n")
        rows[2200] = "2200,AB,,\n"
    path = saved("id,track\n" + "".join(rows))
    if form == "parquet":
        pd.read_csv(path).to_parquet(path, row_group_size=300)
    chunks = list(iter_table(path, ["id"], 700))
    assert [len(chunk) for chunk in chunks] == [700, 700, 700, 400]
    assert np.concatenate([chunk.numbers("id") for chunk in chunks]).tolist() == list(range(2500))
    assert chunks[-1].lines[-1] == (2500 if form == "parquet" else 2502)


def test_real_files(real_data):
    tracks = read_table(real_data / "aicup/two_raw_tracks.csv", ["track_id"])
    summary = read_table(real_data / "aicup/track_features.parquet", ["track_id"])
    assert tracks.text("track_id").equals(summary.text("track_id")[:2])
    assert (tracks.numbers("airspeed") == summary.numbers("airspeed")[:2]).all()
    knmi = read_table(real_data / "weather/knmi_277_hourly.txt", ["YYYYMMDD", "HH"])
    assert (knmi.columns[0], knmi.lines[0], knmi.numbers("T")[0]) == ("STN", 33, 128)
    berlin = read_table(real_data / "weather/open-meteo-berlin.csv", ["time"])
    assert berlin.above(["utc_offset_seconds"]).numbers("elevation").tolist() == [38]
