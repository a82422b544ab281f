"""`skyfold predict cyclone` on real satellite files."""

import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from PIL import Image
from projects import ROOT, Project

import skyfold
from skyfold.cyclone.tracks import read_storm_tracks
from skyfold.errors import InputError
from skyfold.paths import SHIPPED

MICHAEL = "OR_ABI-L1b-RadM1-M3C13_G16_s20182822019282_e20182822019350_c20182822019384.nc"
HEADER = [
    "image_id",
    "storm",
    "time",
    "lat",
    "lon",
    "wind_speed",
    "lower",
    "upper",
    "category",
    "problem",
]


@pytest.fixture(scope="module")
def model():
    return skyfold.Model("cyclone")


@pytest.fixture(scope="module")
def hurdat(real_data):
    return real_data / "best-track" / "hurdat2_nasa_storms_and_patricia.txt"


def test_it_is_small_matches_the_code_and_holds_no_training_rows(model):
    files = [path for path in SHIPPED["cyclone"].rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) <= 3e6
    assert (model.folder / "probe").is_dir() and not (model.folder / "earlier.parquet").exists()
    recipe = yaml.safe_load((ROOT / "config/recipes/default/storms.yaml").read_text())
    assert recipe["youth"].items() <= model.info.ensemble["youth"].items()
    for name, settings in recipe["models"].items():
        if settings.get("blend", True):
            spec = model.members[name][0].spec
            assert settings.items() <= spec.model_dump().items()
            assert spec.kind != "kernel" or spec.pool > 1


def test_the_manuals_commands(real_data, tmp_path):
    (tmp_path / "hursat").symlink_to(real_data / "hursat")
    (tmp_path / "goes").mkdir()
    shutil.copy(real_data / "geostationary" / MICHAEL, tmp_path / "goes")
    shutil.copy(real_data / "best-track" / "bal142018.dat", tmp_path)
    for line in (ROOT / "docs" / "guide-storm.md").read_text().splitlines():
        if line.startswith("skyfold "):
            said = Project(tmp_path, own_process=True).call(*line.split()).stdout
    assert "RMSE" in said
    winds, michael = (pd.read_csv(tmp_path / name) for name in ("winds.csv", "michael.csv"))
    assert list(winds)[:10] == HEADER and winds["time"].is_monotonic_increasing
    assert winds["lat"][0] < 0 and winds["wind_speed"].notna().all()
    assert michael["storm"][0] == "AL142018" and abs(michael["wind_speed"][0] - 104) < 15


def test_patricia_beats_adt_and_two_satellites_agree(model, real_data, hurdat):
    found = model.predict(real_data / "hursat" / "patricia", track=hurdat)
    by_time = found.groupby("time")["wind_speed"]
    track = next(each for each in read_storm_tracks(hurdat) if each.is_called("patricia"))
    assert not track.converted
    truth = track.interpolated([time.timestamp() for time in by_time.mean().index])
    assert np.sqrt(np.mean((by_time.mean() - truth) ** 2)) < 29.6
    assert np.sqrt((by_time.diff() ** 2).mean()) < 6


def test_later_images_and_the_tracks_winds_change_nothing(model, real_data, tmp_path):
    files = sorted((real_data / "digital-typhoon" / "200717").iterdir())[:12]
    track = real_data / "digital-typhoon" / "track.csv"
    assert all(each.converted for each in read_storm_tracks(track))
    pd.read_csv(track).assign(wind=150).to_csv(tmp_path / "track.csv", index=False)
    fewer = model.predict(*files[5::-1], track=tmp_path / "track.csv")
    pd.testing.assert_frame_equal(fewer, model.predict(*files, track=track)[:6])


def test_each_storm_in_an_image_gets_a_row(model, real_data, tmp_path):
    (tmp_path / "track.csv").write_text(
        "storm,time,lat,lon\n"
        "here,2018-10-09 18:00,25.8,-86.4\n"
        "beside,2018-10-09 18:00,26.5,-86.0\n"
        "far,2018-10-09 18:00,15,140\n"
    )
    found = model.predict(real_data / "geostationary" / MICHAEL, track=tmp_path / "track.csv")
    assert sorted(found["storm"]) == ["beside", "here"] and found["image_id"].nunique() == 1


def test_what_cannot_be_estimated_has_its_cause(model, real_data):
    folder = real_data / "geostationary"
    files = [*folder.glob("*C01*"), *folder.glob("*_s2019*")]
    found = model.predict(*files, track=real_data / "best-track" / "bal142018.dat")
    assert list(found["problem"]) == [
        "no infrared window band",
        "the track has no storm at this time",
    ]
    assert found["wind_speed"].isna().all()
    with pytest.raises(InputError, match="--track"):
        model.predict(folder / MICHAEL)


def test_colour_and_grey_frames(model, real_data, hurdat):
    found = model.predict(real_data / "rammb", real_data / "nasa/test/ipa_100.jpg", track=hurdat)
    patricia, jerry, grey = found.to_dict("records")
    assert patricia["storm"] == "EP202015" and patricia["lat"] == pytest.approx(15.8, abs=0.2)
    assert patricia["wind_speed"] > 115 and 35 < jerry["wind_speed"] < 70
    assert grey["storm"] == "ipa" and pd.isna(grey["time"]) and grey["wind_speed"] > 0


def test_a_folder_of_that_name_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cyclone").mkdir()
    with pytest.raises(InputError, match="not a saved model"):
        skyfold.Model("cyclone")


def test_a_short_track_neither_splits_a_storm_nor_makes_it_young(model, real_data, tmp_path):
    files = sorted((real_data / "hursat" / "patricia").iterdir())[12:20]
    (track := tmp_path / "live.csv").write_text(
        "storm,time,lat,lon\nPat,2015-10-21 18:00,13.1,-98.7\nPat,2015-10-22 00:00,13.4,-100.1\n"
    )
    found = model.predict(*files, track=track)
    assert set(found["storm"]) == {"Pat"} and "taken for Pat" in found.attrs["notes"][0]
    assert list(found["wind_speed"]) == list(model.predict(*files)["wind_speed"])
    with pytest.raises(InputError, match="give it with --track"):
        model.predict(*files, track)


def test_a_few_fixes_of_ones_own_do_not_make_a_weak_storm_young(model, real_data, tmp_path):
    frame = shutil.copy(real_data / "nasa/test/ipa_020.jpg", tmp_path / "2030al01_203009051200.jpg")
    winds = {}
    for name, days in {"old": [1, 2, 3, 4, 5], "few": [5], "new": [5, 6, 7]}.items():
        fixes = "".join(f"AL012030,2030-09-0{day} 12:00,18,-50\n" for day in days)
        (tmp_path / "track.csv").write_text("storm,time,lat,lon\n" + fixes)
        winds[name] = model.predict(frame, track=tmp_path / "track.csv")["wind_speed"].item()
    assert winds["few"] == winds["old"] > winds["new"] + 5


def test_copies_count_once_and_a_bad_file_stops_no_other(model, real_data, tmp_path):
    first, second = sorted((real_data / "hursat" / "patricia").iterdir())[:2]
    for folder, file in {"a": first, "b": first, "c": second}.items():
        (tmp_path / folder).mkdir()
        shutil.copyfile(file, tmp_path / folder / "ir.nc")
    (tmp_path / "cut.nc").write_bytes(first.read_bytes()[:9000])
    (tmp_path / "packed.nc.gz").write_bytes(b"packed")
    found = model.predict(tmp_path)
    assert list(found["image_id"]) == ["ir", "ir", "cut", "packed"]
    assert list(found["wind_speed"].notna()) == [True, True, False, False]
    assert "damaged" in found["problem"][2] and "unpack" in found["problem"][3]


def test_a_storm_that_fades_into_the_sea_does_not_strengthen(model, real_data, tmp_path):
    means = []
    for contrast in (1, 0.4):
        for number in range(0, 60, 5):
            grey = Image.open(real_data / "nasa" / "test" / f"ipa_{number:03}.jpg").convert("L")
            faded = np.asarray(grey) * np.where(np.asarray(grey) < 250, contrast, 1)
            Image.fromarray(faded.astype(np.uint8)).save(tmp_path / f"{number}.png")
        means.append(model.predict(tmp_path)["wind_speed"].mean())
    assert means[1] < means[0] + 2
