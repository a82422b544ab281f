from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skyfold.errors import InputError
from skyfold.tables import iter_table, read_table

NAN = np.nan
MOMENT = datetime(2023, 9, 25, 14, 5, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234", "+2", "1E3", " .5 "], [1.234, 2, 1000, 0.5]),
        (["1", "", "n/a", "#DIV/0!", "-", "inf", "-Infinity", "None"], [1, *[NAN] * 7]),
        (["TRUE", "false"], [1, 0]),
        (["−1.5", "(2)", "3-", "\uff11\uff12"], [-1.5, -2, -3, 12]),
        (["1,234", "1,234.5"], [1234, 1234.5]),
        (["1,234", "12,5"], [1.234, 12.5]),
        (["1.234", "1.234,5", "1\u202f234,5"], [1234, 1234.5, 1234.5]),
        (["1,234,567", "1'234"], [1234567, 1234]),
        (["0.7%", "12 %", ""], [0.007, 0.12, NAN]),
        ([" $-   ", " $(1,689.41)"], [0, -1689.41]),
        (["-   €", "47,5 €"], [0, 47.5]),
        (["141.843,00 €", "-47,5 €", "3"], [141843, -47.5, 3]),
        (["$1,200.50", "-$3", "($4)"], [1200.5, -3, -4]),
    ],
)
def test_numbers(column, cells, expected):
    np.testing.assert_array_equal(column(*cells).numbers("x"), expected)


@pytest.mark.parametrize(
    ("cells", "delimiter", "message"),
    [
        (["1", "about 3"], ",", "line 3: column 'x' holds 'about 3', which is not a number"),
        (["1", "10²"], ",", "line 3: .* not a number"),
        (["1", "\u0663"], ",", "line 3: .* not a number"),
        (["1", "(-2)"], ",", "line 3: .* not a number"),
        (["5", "1,234"], ",", "line 3: .* ambiguous"),
        (["5", "1.234"], ";", "line 3: .* ambiguous"),
        (["1.5", "2,5", "3.5"], ";", "line 3: .* ambiguous"),
        (["5%", "5"], ",", "line 3: .* ambiguous"),
        (["$5", "$6", "£7"], ",", "line 4: .* another currency"),
        (["5", "inf"], ",", "line 3: .* not a finite number"),
    ],
)
def test_unreadable_numbers(column, cells, delimiter, message):
    with pytest.raises(InputError, match=message):
        column(*cells, delimiter=delimiter).numbers("x", blank_ok=False)


@pytest.mark.parametrize(("last", "expected"), [("0,5", 1234), ("0.5", 1.234)])
def test_the_last_row_settles_the_decimal_mark(column, last, expected):
    assert column(*["1.234"] * 500, last, delimiter=";").numbers("x")[0] == expected


def test_numbers_can_be_changed_by_the_caller(column):
    table = column("1")
    table.numbers("x")[0] = 2
    assert table.numbers("x").tolist() == [1]


@pytest.mark.parametrize(("other", "expected"), [("0,5", 1234), ("0.5", 1.234)])
def test_other_columns_settle_the_decimal_mark(saved, other, expected):
    assert read_table(saved(f"x;y\n1.234;{other}\n"), ["x"]).numbers("x").tolist() == [expected]


def test_later_rows_settle_an_earlier_chunk(saved):
    path = saved("x;day\n1,234;02/01/1970\n1,5;25/01/1970\n")
    first = next(iter_table(path, ["x"], 1))
    assert (first.numbers("x")[0], first.times("day")[0]) == (1.234, 86400)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False)), st.sampled_from(".,"))
def test_floats_keep_their_bits(column, numbers, mark):
    numbers = [0.5, *numbers]
    table = column(*(repr(number).replace(".", mark) for number in numbers), delimiter=";")
    assert table.numbers("x").tobytes() == np.array(numbers).tobytes()


def test_spellings_of_one_moment(column):
    spellings = [
        *("2023-09-25 14:05", "2023-09-25T16:05:00+02:00", "2023-09-25t14:05:00,000z"),
        *("2023-09-25 14:05:00 UTC", "2023-09-25 16:05 GMT+2", "2023-09-25 09:05 -0500"),
        *("2023-09-25 16:05 CEST", "2023/9/25 2:05 pm", "25.09.2023 14:05", "25/9/23 14:05"),
        *("25-Sep-2023 14:05", "September 25th, 2023 at 2:05 p.m.", "25 Sept 23 14:05"),
        *("Mon, 25 Sep 2023 14:05:00 GMT", "20230925T140500Z", "202309251405", "20230925_1405"),
    ]
    seconds = column(*spellings).times("x")
    assert dict(zip(spellings, seconds, strict=True)) == dict.fromkeys(spellings, MOMENT)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1695650700", "1695650700.5"], [MOMENT, MOMENT + 0.5]),
        (["1695650700000"], [MOMENT]),
        (["19700102", "1970010201"], [86400, 90000]),
        (["1970-01-01 0:05 PM", "1970-01-01 13:00 PM"], [43500, 46800]),
        (["1970-01-01 24:00", "1970-01-01 12:30 AM", "1970-01-01 12 PM"], [86400, 1800, 43200]),
        (["1/2/1970", "1/13/1970"], [86400, 12 * 86400]),
        (["1/1/1970", "", "n/a"], [0, NAN, NAN]),
        (["", "NaT"], [NAN, NAN]),
    ],
)
def test_times(column, cells, expected):
    np.testing.assert_array_equal(column(*cells).times("x", blank_ok=True), expected)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/01/2024", "01/02/2024"], "line 3: .*'01/02/2024'.* ambiguous.* 2024-01-31"),
        (["13/01/2024", "01/13/2024", "14/01/2024"], "line 3: .* another order"),
        (["2024-01-01", ""], "line 3: column 'x' is blank"),
        (["45174.37"], "line 2: .* not a time"),
        (["2024"], "line 2: .* not a time"),
        (["12:30"], "line 2: .* not a time"),
        (["2024-02-30"], "line 2: .* not a time"),
        (["20240230"], "line 2: .* not a time"),
        (["202402301200"], "line 2: .* not a time"),
        (["2024-02-03 10:00 IST"], "line 2: .* not a time"),
        (["2024-01-31 14:00 - 15:00"], "line 2: .* not a time"),
        (["2024-01-31 13:05 AM"], "line 2: .* not a time"),
        (["2024-01-31 - 1"], "line 2: .* not a time"),
        (["20240131-01"], "line 2: .* not a time"),
        (["2024-01-31 +3"], "line 2: .* not a time"),
        (["2024-01-31-05"], "line 2: .* not a time"),
        (["2024-01-31 24:30"], "line 2: .* not a time"),
        (["2024010100", "2024013200"], "line 3: .* not a time"),
    ],
)
def test_unreadable_times(column, cells, message):
    with pytest.raises(InputError, match=message):
        column(*cells).times("x")


@given(
    st.lists(st.integers(0, 3 * 10**9)),
    st.sampled_from(
        ["%FT%TZ", "%d/%m/%Y %T", "%m/%d/%y %I:%M:%S %p", "%b %d, %Y %T%z", "%Y%m%d%H%M%S"]
    ),
)
def test_times_round_trip(column, seconds, form):
    seconds = [MOMENT, *seconds]
    cells = [datetime.fromtimestamp(second, UTC).strftime(form) for second in seconds]
    assert column(*cells).times("x").tolist() == seconds


@given(st.lists(st.text("0123456789.,-+/: eE%()TZ'", max_size=12), min_size=1, max_size=3))
def test_odd_cells_give_values_or_a_message(column, cells):
    table = column(*cells)
    table.kind("x")
    for read in (table.numbers, table.times):
        try:
            assert len(read("x")) == len(cells)
        except InputError as error:
            assert ", line " in str(error)


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["1", "2,5", "three"], "number"),
        (["20230905", ""], "number"),
        (["01/02/2024", "5 May 2024", "soon"], "time"),
        (["Gulls", "Waders", "1"], "text"),
        (["2024-01-31_a.jpg", "20240131ab", "3 decks 12"], "text"),
        (["", "n/a"], "empty"),
    ],
)
def test_kind(column, cells, kind):
    assert column(*cells).kind("x") == kind


def test_text(column):
    text = column("\u00a0Cafe\u0301 ", "None", " ").text("x", blank_ok=True)
    assert text.dtype == "str"
    assert text.fillna("blank").tolist() == ["Café", "None", "blank"]


def test_a_row_of_totals_is_known_by_its_sum_whatever_its_label(column):
    with pytest.raises(InputError, match=r"line 14: .*'78'.* row of totals"):
        column(*range(1, 13), 78).numbers("x")
    assert column(*range(1, 13), 79).numbers("x")[-1] == 79
    assert column(*[0, 1] * 10, 10).numbers("x")[-1] == 10
