import pandas as pd

from skyfold.cyclone import Camera, brightness_temperature, kelvin_map
from skyfold.demo.storms import write_grey_storms, write_storms


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_the_seed_fixes_every_byte(tmp_path):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        write_storms(tmp_path / name, frames_per_storm=2, seed=seed)
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


def test_colour_storms_follow_the_ioai_layout(tmp_path):
    write_storms(tmp_path, frames_per_storm=10)
    train, test = (pd.read_csv(tmp_path / f"{name}.csv") for name in ("train", "test"))
    frames = {path.name: path for path in tmp_path.rglob("*.jpg")}
    assert sorted(frames) == [*train.Filename, *test.Filename]
    assert list(test) == ["Filename"]
    assert train.groupby(train.Filename.str[18:26]).WindSpeed.nunique().tolist() == [1] * 5
    assert brightness_temperature(frames[train.Filename.iloc[-1]]).min() < 210


def test_grey_storms_follow_the_nasa_layout(tmp_path):
    write_grey_storms(tmp_path, storms=2, frames_per_storm=3)
    for prefix, folder, storms in (("training", "train", 2), ("test", "test", 1)):
        rows = pd.read_csv(tmp_path / f"{prefix}_set_features.csv")
        rows = rows.merge(pd.read_csv(tmp_path / f"{prefix}_set_labels.csv"))
        assert rows.groupby("Storm ID").size().tolist() == [3] * storms
        for image in rows["Image ID"]:
            assert kelvin_map(tmp_path / folder / f"{image}.jpg", Camera(False)).all()
