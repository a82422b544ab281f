"""Rows of units, workbooks, odd spaces and overlong rows."""

import gzip
import io
import zipfile

import pytest

from skyfold.errors import InputError
from skyfold.layouts.labels import spelling_key
from skyfold.layouts.staging import find_table
from skyfold.tables import delimited, read_table

ROWS = "a,1.5,2,gull\nb,2.5,3,tern\nc,3.5,4,gull\n"


@pytest.mark.parametrize(
    "units",
    [
        " ,kts,K,",
        "-,m/s,°C,-",
        "units,m s-1,1,",
        ",[kt],(%),[-]",
        "#,W/m²,,text",
        ",Bft,furlongs,",
        ",kts,K,species",
        "-,-,-,",
        "---,---,---,---",
    ],
)
def test_a_row_of_units_is_left_out(saved, units):
    table = read_table(saved(f"id,wind,x,kind\n{units}\n{ROWS}"), ["id"])
    assert table.numbers("wind").tolist() == [1.5, 2.5, 3.5] and table.lines[0] == 3


@pytest.mark.parametrize(
    "row", ["z,M,M,", "z,NA,NA,NA", "m,K,K,", ",kts,7,", ",calm,,", ",m,m,gull", "s1,m,m,", ",,1,"]
)
def test_a_row_of_data_is_kept(saved, row):
    assert len(read_table(saved(f"id,wind,x,kind\n{row}\n{ROWS}"), ["id"])) == 4


def workbook(**sheets):
    """An OpenDocument workbook, whose few parts can be written by hand."""

    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p>'
        return f'<table:table-cell office:value-type="float" office:value="{value}">'

    xml = ""
    for name, rows in sheets.items():
        cells = ("".join(cell(value) + "</table:table-cell>" for value in row) for row in rows)
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
        xml += f'<table:table table:name="{name}">{body}</table:table>'
    with zipfile.ZipFile(content := io.BytesIO(), "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr("content.xml", f"<office:document-content>{xml}</office:document-content>")
    return content.getvalue()


def test_a_workbook_is_read_from_the_sheet_with_the_columns(saved):
    rows = [["Storms"], ["id", "wind", "x"], ["", "kts", ""], [1, 1.234, 2], ["007", 0.1, "oops"]]
    rows.append([3, 5, 4])
    path = saved(workbook(notes=[["Read me"]], data=rows), "Train.ods")
    table = read_table(find_table(path.parent, "train"), ["id"])
    assert table.text("id").tolist() == ["1", "007", "3"]
    assert table.numbers("wind").tolist() == [1.234, 0.1, 5]
    with pytest.raises(InputError, match="row 5: column 'x'"):
        table.numbers("x")
    with pytest.raises(InputError, match="sheets a, b"):
        read_table(saved(workbook(a=rows, b=rows), "two.ods"), ["id"])


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u2007", "\u3000", " \u200b", "\u2060 "])
def test_odd_spaces_make_no_new_name(column, space):
    name = f"{space}Small{space}bird{space}"
    assert column(name).text("x", blank_ok=True)[0] == "Small bird"
    assert spelling_key(name) == spelling_key("small bird")


@pytest.mark.parametrize("above", [0, 300])
def test_an_overlong_row_is_refused_unread(saved, monkeypatch, above):
    monkeypatch.setattr(delimited, "LONGEST_ROW", 1000)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 2000)
    path = saved(gzip.compress(b"id,x\n" + b"1,2\n" * above + b"1," + b"a" * 50_000))
    with pytest.raises(InputError, match=f"line {above + 2}: the row is too long"):
        read_table(path, ["id"])
