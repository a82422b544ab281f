import numpy as np
import pandas as pd
import pytest
from projects import Project

import skyfold
from skyfold.demo.tracks import write_tracks
from skyfold.layouts.base import Request, layout_named
from skyfold.layouts.staging import Staging
from skyfold.radar import flight_features
from skyfold.radar.shards import read_shard

NAMES = {"track": "Track No", "time": "UTC", "altitude": "Height", "label": "Species"}


def as_plots(path):
    """The simulated tracks of a file as shuffled plots, with each label on one plot only."""
    tracks = skyfold.read_tracks(path)
    each = tracks.summary.assign(label=pd.read_csv(path).get("bird_group"))
    each = each.loc[each.index.repeat(np.diff(tracks.offsets))].reset_index(drop=True)
    plots = {
        "Track No": each["id"],
        "UTC": each["start"] + tracks.seconds,
        "lon": tracks.lon,
        "lat": tracks.lat,
        "Height": tracks.alt,
        "rcs": tracks.rcs,
        "size": each["radar_bird_size"],
        "airspeed": each["airspeed"],
        "Species": each["label"].mask(each["id"].duplicated()),
    }
    return pd.DataFrame(plots).sample(frac=1, random_state=0)


def few_plots():
    """Two tracks of four plots, on lines 2 to 5 and 6 to 9."""
    return pd.DataFrame(
        {
            "track": ["7"] * 4 + ["8"] * 4,
            "time": 1_700_000_000.0 + np.arange(8),
            "lon": 6.8 + np.arange(8) / 1e4,
            "lat": 53.4,
            "altitude": 50.0,
            "rcs": -20.0,
            "label": ["Gull"] * 4 + ["Duck"] * 4,
        }
    )


def read(folder, plots, shard_rows=None, **keys):
    plots.to_csv(folder / "train.csv", index=False)
    staging = Staging(folder / "staged", shard_rows)
    return layout_named("plots").read({"layout": "plots", "data": folder, **keys}, staging)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    write_tracks(folder / "raw", train=200, test=40, days=3)
    train = as_plots(folder / "raw" / "train.csv")
    train.loc[train["Track No"].str.endswith("3"), "Species"] = None
    train.to_csv(folder / "train.csv", index=False)
    as_plots(folder / "raw" / "test.csv").drop(columns="Species").to_parquet(
        folder / "test.parquet"
    )
    task = {"layout": "plots", "data": ".", "names": NAMES, "pause": 30, "schemes": ["day"]}
    project = Project(folder).configure({**task, "use": ["ridge", "flock_kernel"]}, shard_rows=120)
    project.run()
    return project


def test_plots_give_the_features_of_whole_tracks(site):
    tracks = skyfold.read_tracks(site.folder / "raw" / "train.csv")
    expected = flight_features(tracks).set_axis(tracks.summary["id"])
    found, rows = skyfold.Model(site.results / "model").features(site.folder / "train.csv")
    found = found.set_axis(rows["id"]).loc[expected.index, expected.columns]
    pd.testing.assert_frame_equal(found, expected, atol=1e-3, check_dtype=False)
    assert any("20 of 200 training rows have no label" in note for note in site.metrics["notes"])


def test_the_saved_model_reads_tracks_that_run_on_into_another_file(site):
    model, plots = (
        skyfold.Model(site.results / "model"),
        pd.read_parquet(site.folder / "test.parquet"),
    )
    expected = pd.read_csv(site.results / "submission.csv", dtype={"Track No": "str"})
    found = model.predict(plots[::2], plots[1::2])[expected.columns]
    pd.testing.assert_frame_equal(found, expected, atol=1e-5, check_dtype=False)
    with pytest.raises(skyfold.InputError, match="no column 'rcs'"):
        model.predict(plots.drop(columns="rcs"))


def test_a_reused_id_is_a_new_track_and_the_order_of_rows_does_not_matter(tmp_path):
    plots = few_plots()
    later = plots[:4].assign(time=plots["time"] + 100, label=[None, "duck", "Duck", None])
    plots = pd.concat([plots, later, plots[:1], plots[1:2].assign(lat=53.4001)])
    train = read(tmp_path, plots, shard_rows=2).splits["train"]
    assert train.rows["id"].tolist() == ["7", "8", "7@20231114T221500Z"]
    assert train.labels["label"].tolist() == ["Gull", "Duck", "Duck"]
    assert read_shard(tmp_path / "staged" / "train-000.arrow").offsets.tolist() == [0, 5, 9]
    assert read(tmp_path, plots[::-1], shard_rows=2).splits["train"].shards == train.shards
    with pytest.raises(skyfold.InputError, match=r"track 7: the label is .* shorten 'pause'"):
        read(tmp_path, plots, pause=200)


@pytest.mark.parametrize(("code", "word"), [(-999, "NA"), (-9999, "#N/A"), (9999, "?")])
def test_codes_for_a_missing_value_are_blanks(tmp_path, code, word):
    plots, gaps = few_plots().assign(airspeed=12.0, size="Small"), np.arange(8) % 3 == 1
    coded, blank = plots.copy(), plots.copy()
    for names, value in {("altitude", "rcs", "airspeed"): code, ("label", "size"): word}.items():
        coded.loc[gaps, names], blank.loc[gaps, names] = value, None
    found, expected = (read(tmp_path, each).splits["train"] for each in (coded, blank))
    assert found.shards == expected.shards and found.labels.equals(expected.labels)


def test_new_plots_get_the_date_order_of_training_and_a_height_of_minus_one_is_unknown(tmp_path):
    plots = few_plots().assign(time=[f"22.10.2026 13:18:0{second}" for second in range(8)])
    plots.loc[4:, "label"] = "None"
    about = read(tmp_path, plots).description
    assert about.classes == ["Gull", "None"]
    plots.assign(time=plots["time"].str.replace("22.", "02."), altitude=-1).to_csv(tmp_path / "a")
    [(rows, _)] = layout_named("plots").measure([tmp_path / "a"], Request(about, {}, True))
    assert set(pd.to_datetime(rows["time"], unit="s").dt.strftime("%F")) == {"2026-10-02"}
    assert rows["altitude"].isna().all()


def test_a_track_takes_its_commonest_size_and_its_mean_airspeed(tmp_path):
    sizes = [None, None, None, "Flock", "Large", "Small", "Small", None]
    read(tmp_path, few_plots().assign(size=sizes, airspeed=[8, 12] + [None] * 6, group=None))
    summary = read_shard(tmp_path / "staged" / "train-000.arrow").summary
    assert summary["radar_bird_size"].tolist() == ["Flock", "Small"]
    assert summary["airspeed"].fillna(0).tolist() == [10, 0]


@pytest.mark.parametrize(
    ("columns", "keys", "message"),
    [
        ({}, {"names": {"altitud": "z"}}, "names: unknown key 'altitud'; did you mean 'altitude'"),
        ({}, {"names": {"rcs": "rcs_db"}}, "no column 'rcs_db'; the nearest is 'rcs'"),
        ({}, {"names": {"lon": "lat"}}, "'lon' and 'lat' are both the column 'lat'"),
        ({}, {"pause": 0}, "pause: .* 1"),
        ({"rcs": 0.01}, {}, "seems to be in m²"),
        ({"lon": 253000}, {}, "line 2: .* WGS 84 degrees"),
        ({"lat": [53.4] * 7 + [None]}, {}, "line 9: column 'lat' is blank"),
        ({"lat": [53.4] * 7 + [54.9]}, {}, "line 9: track 8: it moves 167 km in 1 s"),
        ({"time": "2024-05-01"}, {}, "give times to the second"),
        ({"label": "Gull"}, {}, "two classes are needed"),
        ({"label": list("bbbbbabb")}, {}, "line 7: track 8: the label is 'a' here and 'b'"),
        ({"group": ["x"] + [None] * 7}, {}, "line 6: track 8: it has a label, but no group"),
    ],
)
def test_faults_are_named(tmp_path, columns, keys, message):
    with pytest.raises(skyfold.InputError, match=message):
        read(tmp_path, few_plots().assign(**columns), **keys)


def test_the_soaring_of_real_storks_shows(real_data, tmp_path):
    plots = pd.read_csv(real_data / "gps" / "storks.csv")
    names = {"track": "bird", "time": "timestamp", "altitude": "alt", "label": "bird"}
    read(tmp_path, plots, names=names)
    tracks = read_shard(tmp_path / "staged" / "train-000.arrow")
    assert len(tracks.lon) == len(plots)
    bursts = flight_features(tracks)[np.diff(tracks.offsets) >= 100]
    climbing = bursts[bursts["flight_net_climb"] > 0.3]
    resting = bursts[bursts["flight_speed"] < 1]
    assert len(climbing) >= 5 and climbing["flight_soaring_share"].median() > 0.3
    assert resting["flight_soaring_share"].median() < 0.1
