import pandas as pd
import pytest

from skyfold.demo.tracks import write_tracks


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    write_tracks(folder, train=200, test=50, days=3)
    return folder


def days(table):
    return set(table["timestamp_start_radar_utc"].str[:10])


def test_has_the_real_columns(folder, real_data):
    real = list(pd.read_csv(real_data / "aicup" / "two_raw_tracks.csv"))
    assert list(pd.read_csv(folder / "train.csv")) == real
    assert list(pd.read_csv(folder / "test.csv")) == real[: real.index("max_z") + 1]


def test_nine_classes_in_flocks_and_a_test_set_on_other_days(folder):
    train, test, sample = (
        pd.read_csv(folder / f"{name}.csv") for name in ("train", "test", "sample_submission")
    )
    assert (len(train), len(test), len(days(train))) == (200, 50, 3)
    assert not days(train) & days(test)
    assert pd.concat([train, test])["track_id"].is_unique
    assert sample["track_id"].equals(test["track_id"])
    assert set(sample.columns[1:]) == set(train["bird_group"])
    assert train["bird_group"].nunique() == 9
    flocks = train.groupby("primary_observation_id")["bird_group"]
    assert flocks.size().max() > 2
    assert flocks.nunique().max() == 1


@pytest.mark.parametrize("seed", [0, 1])
def test_the_seed_decides_the_bytes(folder, tmp_path, seed):
    write_tracks(tmp_path, train=200, test=50, days=3, seed=seed)
    same = (tmp_path / "train.csv").read_bytes() == (folder / "train.csv").read_bytes()
    assert same == (seed == 0)
