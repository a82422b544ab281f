import numpy as np
import pandas as pd
import pytest
import shapely
from projects import Project

from skyfold import Model, read_tracks
from skyfold.demo.tracks import write_tracks
from skyfold.errors import InputError
from skyfold.layouts.aicup import AiCup
from skyfold.layouts.base import Request
from skyfold.layouts.staging import Staging

TASK = {"layout": "aicup", "data": ".", "schemes": ["day"], "every_model": {"seeds": [0]}}
OPTIONAL = ["radar_bird_size", "airspeed", "min_z", "max_z"]


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tracks")
    write_tracks(folder, train=150, test=0, days=3)
    return pd.read_csv(folder / "train.csv")


def without_rcs(table):
    lines = shapely.from_wkb(table["trajectory"])
    return table.assign(trajectory=shapely.to_wkt(lines, -1, output_dimension=3))


def test_geoparquet_without_the_optional_columns(full, tmp_path):
    lines = shapely.to_wkb(shapely.from_wkb(full["trajectory"]), flavor="iso")
    full.drop(columns=["trajectory", *OPTIONAL]).assign(geometry=lines).to_parquet(tmp_path / "a")
    full.to_csv(tmp_path / "b.csv")
    found, expected = read_tracks(tmp_path / "a"), read_tracks(tmp_path / "b.csv")
    assert found.to_arrow().drop(OPTIONAL) == expected.to_arrow().drop(OPTIONAL)
    assert found.reported("max_z") == pytest.approx(expected.reported("max_z"), abs=0.1)


@pytest.mark.parametrize("code", [-999, -9999, 9999])
def test_codes_for_a_missing_value_are_blanks(full, tmp_path, code):
    line = f"LINESTRING ZM (6.8 53.4 999 {code}, 6.8 53.401 {code} -20)"
    track = full[:1].assign(trajectory=line, trajectory_time="[0, 1]", radar_bird_size="NA")
    track.assign(airspeed=code, min_z=code, max_z=999).to_csv(tmp_path / "track.csv")
    found = read_tracks(tmp_path / "track.csv")
    np.testing.assert_equal([found.alt, found.rcs], [[999, np.nan], [np.nan, -20]])
    assert found.summary[OPTIONAL].isna().iloc[0].tolist() == [True, True, True, False]


def test_new_tracks_get_the_date_order_of_training(full, tmp_path):
    times = ["timestamp_start_radar_utc", "timestamp_end_radar_utc"]
    for name, day in {"train": "22.10.2026 12:00", "test": "02.10.2026 12:00"}.items():
        full.assign(**dict.fromkeys(times, day)).to_csv(tmp_path / f"{name}.csv", index=False)
    found = AiCup().read({"layout": "aicup", "data": tmp_path}, Staging(tmp_path / "staged"))
    [(rows, _)] = AiCup().measure([tmp_path / "test.csv"], Request(found.description, {}, True))
    assert {*rows["time"], *found.splits["test"].rows["time"]} == {1790942400}


def test_a_model_needs_what_it_was_trained_with_and_ignores_the_rest(full, tmp_path):
    bare = without_rcs(full).drop(columns="radar_bird_size")
    bare.to_csv(tmp_path / "train.csv", index=False)
    project = Project(tmp_path).configure(TASK)
    project.run()
    assert not any("Warning" in log.read_text() for log in project.results.rglob("*.log"))
    model = Model(project.results / "model")
    pd.testing.assert_frame_equal(model.features(full)[0], model.features(bare)[0])
    with pytest.raises(InputError, match="has no 'airspeed', which the training tracks have"):
        model.predict(bare.drop(columns="airspeed"))


def test_a_test_set_without_rcs_is_refused(full, tmp_path):
    full.to_csv(tmp_path / "train.csv", index=False)
    without_rcs(full).to_csv(tmp_path / "test.csv", index=False)
    assert "test.csv: has no RCS" in Project(tmp_path).configure(TASK).refusal("check")


def test_rcs_in_square_metres_is_refused(full, tmp_path):
    line = "LINESTRING ZM (6.8 53.4 30 0.004, 6.8 53.401 30 0.006)"
    full.assign(trajectory=line, trajectory_time="[0, 1]").to_csv(tmp_path / "train.csv")
    assert "10 * log10(rcs)" in Project(tmp_path).configure(TASK).refusal("check")


def test_a_new_track_or_set_is_all_that_is_measured(full, tmp_path):
    def measured(*arguments):
        before = {path: path.stat().st_mtime_ns for path in project.results.glob("shards/*/*-*")}
        project.run("features", *arguments)
        found = project.results.glob("shards/*/*-*")
        return {f"{p.parent.name}/{p.stem}" for p in found if p.stat().st_mtime_ns != before.get(p)}

    project = Project(tmp_path).configure(TASK | {"features": ["flight"]}, shard_rows=100)
    full[:-1].to_csv(tmp_path / "train.csv", index=False)
    measured()
    full.to_csv(tmp_path / "train.csv", index=False)
    assert measured() == {"flight/train-001"}
    more = measured("--set", "tasks.task.features=[flight, base]")
    assert more == {"base/train-000", "base/train-001"}
