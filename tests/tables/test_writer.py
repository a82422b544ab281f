import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from skyfold.tables import read_table, write_csv


def test_only_formulas_are_defused(tmp_path):
    frame = pd.DataFrame(
        {
            "=id": ["=1+1", "-12", "'t Zandt", "007"],
            "class": pd.Categorical(["@a", "-1+1", None, "é"]),
            "value": [-0.1, 2, None, 1e-20],
        }
    )
    before = frame.copy()
    write_csv(frame, tmp_path / "out.csv")
    expected = "'=id,class,value\n'=1+1,'@a,-0.1\n-12,'-1+1,2.0\n't Zandt,,\n007,é,1e-20\n"
    assert (tmp_path / "out.csv").read_bytes() == expected.encode()
    assert frame.equals(before)


TEXT = st.text("=+-@'\",;1a. \n", min_size=1, max_size=5).map(str.strip).filter(bool)


@given(TEXT, st.lists(TEXT, min_size=1))
def test_text_round_trips(saved, name, cells):
    path = saved("")
    write_csv(pd.DataFrame({"id": range(len(cells)), name: cells}), path)
    table = read_table(path, ["id"])
    assert table.columns == ["id", name]
    assert table.text(name).tolist() == cells
