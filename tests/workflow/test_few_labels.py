"""Training rows without a label."""

import pandas as pd
import pytest
from projects import Project, plant_task


@pytest.mark.parametrize("target", ["size", "height"])
def test_they_are_predicted_and_ranked_but_change_no_fit_or_score(tmp_path, target):
    task = plant_task(tmp_path / "some", target, use=["ridge"], variants={"v": {"blend": "mean"}})
    table = pd.read_csv(tmp_path / "some" / "train.csv", dtype={"plant": "str"})
    blank = (table.index % 3 == 0) | (table.index >= 200)
    table.assign(**{target: table[target].mask(blank)}).to_csv(
        tmp_path / "some" / "train.csv", index=False
    )
    some = Project(tmp_path / "some").configure(task)
    assert f"{blank.sum()} of 240 training rows have no label" in some.run().stdout

    plant_task(tmp_path / "only", target)
    table[~blank].to_csv(tmp_path / "only" / "train.csv", index=False)
    only = Project(tmp_path / "only").configure(task)
    only.run("submit")
    assert some.metrics["schemes"] == only.metrics["schemes"]
    assert some.submission == only.submission

    assert pd.read_parquet(some.results / "oof.parquet").notna().all(axis=1).sum() == 240
    ranked = pd.read_csv(some.results / "to_label.csv", dtype={"plant": "str"})
    assert sorted(ranked["plant"]) == sorted(table["plant"][blank])
    assert ranked["time"][:20].str[:10].nunique() >= 4
