"""The readers of satellite files, on real files and on made ones of a known scene."""

import bz2
import json
import shutil
import subprocess
import sys
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import h5py
import netCDF4
import numpy as np
import pytest
import xarray as xr

from skyfold.cyclone.frames import UnjudgeableError
from skyfold.cyclone.grid import SIDE
from skyfold.cyclone.problems import NO_CORE, problem_of
from skyfold.cyclone.satellite import Image, covers, is_satellite_file, list_images, read_map
from skyfold.cyclone.satellite.sampling import grid_degrees
from skyfold.cyclone.units import NO_DATA, to_kelvin
from skyfold.errors import InputError

MICHAEL = "OR_ABI-L1b-RadM1-M3C13_G16_s20182822019282_e20182822019350_c20182822019384.nc"
MICHAEL_AT = (26.0, -86.4)
MIDDLE = SIDE // 2
NOON = datetime(2020, 9, 1, 12, tzinfo=UTC).timestamp()


def scene(lats, lons, lat, lon):
    """Kelvin: a cold patch north-east of a place, so that any shift or mirroring shows."""
    east = (lons - lon + 180) % 360 - 180
    return 290 - 80 * np.exp(-((lats - lat - 1) ** 2 + (east - 2) ** 2) / 4)


def assert_shows_scene(image, lat, lon):
    lats, lons = grid_degrees(lat, lon, SIDE)
    expected = scene(lats[:, None], lons, lat, lon)[:: -1 if lat < 0 else 1]
    assert np.abs(to_kelvin(read_map(image, lat, lon, SIDE)) - expected).max() < 1.5


def gridded(lat=15.0, lon=-50.0, lats=None, lons=None, hours=(12.0,)):
    lats = np.arange(lat - 7, lat + 7, 0.1) if lats is None else lats
    lons = np.arange(lon - 7, lon + 7, 0.1) if lons is None else lons
    kelvin = np.stack([scene(lats[:, None], lons, lat, lon) - 5 * n for n in range(len(hours))])
    about = {"units": "K", "standard_name": "toa_brightness_temperature"}
    time = ("time", list(hours), {"units": "hours since 2020-09-01"})
    return xr.Dataset(
        {"field": (("time", "lat", "lon"), kelvin, about)}, {"time": time, "lat": lats, "lon": lons}
    )


def listed(data, folder, **options):
    data.to_netcdf(folder / "made.nc", **options)
    return list_images([folder / "made.nc"])


def copied(source, target):
    return Path(shutil.copyfile(source, target))


def test_files_are_picked_by_name():
    ours = ["a.nc", "a.nc4", "a.HDF", "a.h5", "HS_H08_20190101_0000_B13_FLDK_R20_S0110.DAT.bz2"]
    assert all(is_satellite_file(name) for name in ours)
    assert not any(is_satellite_file(n) for n in ("bal142018.dat", "a.jpg", "._a.nc", "nc"))


def test_without_the_extra_a_file_is_answered_with_what_to_install(tmp_path):
    (path := tmp_path / "a.nc").write_text("CDF")
    code = f"""
import pathlib, sys
sys.modules.update(dict.fromkeys(["h5py", "netCDF4", "satpy", "xarray", "dask"]))
from skyfold.cyclone.satellite import list_images
list_images([pathlib.Path({str(path)!r})])
"""
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "InputError" in said and "pip install 'PATH[satellite]'" in said


@pytest.mark.parametrize("source", ["hursat/adeline.nc", f"geostationary/{MICHAEL}"])
@pytest.mark.parametrize("kept", [0, 3, 100_000])
def test_a_cut_file_is_named(real_data, tmp_path, source, kept):
    (path := tmp_path / Path(source).name).write_bytes((real_data / source).read_bytes()[:kept])
    with pytest.raises(InputError, match=path.name):
        list_images([path])


def test_a_renamed_hursat_file_tells_its_storm_time_and_place(real_data):
    [image] = list_images([real_data / "hursat/adeline.nc"])
    assert (image.name, image.storm) == ("adeline", "2005092S11102")
    assert (image.lat, image.lon) == (-10.9, 102.4)
    assert image.time == datetime(2005, 4, 1, 12, tzinfo=UTC).timestamp()
    assert Image(**json.loads(json.dumps(asdict(image)))) == image
    assert covers(image, [(-15, 110), (10.9, 102.4)]) == [True, False]
    assert problem_of(read_map(image, None, None, SIDE)) == ""


def test_both_satellites_show_patricias_eye(real_data):
    for image in list_images(sorted(real_data.glob("hursat/patricia/*10.23.1200*"))):
        core = to_kelvin(read_map(image, None, None, SIDE))[MIDDLE - 6 :, MIDDLE - 6 :][:13, :13]
        assert core.max() > 240 and core.min() < 200


@pytest.mark.parametrize("west", [-180, 0, 90])
def test_hursat_across_the_date_line_and_near_the_limb(real_data, tmp_path, west):
    path = copied(real_data / "hursat/adeline.nc", tmp_path / "moved.nc")
    with h5py.File(path, "r+") as file:
        file["lon"][:] = (np.linspace(170.5, 191.5, 301) - west) % 360 + west
        file["CentLon"][0] = 181
        kelvin = scene(file["lat"][:][:, None], file["lon"][:], -10.9, -179)
        kelvin[150] = -1
        file["IRWIN"][0] = ((kelvin - 200) * 100).round()
    [image] = list_images([path])
    assert image.lon == -179 and covers(image, [(-10, 175), (-10, 0)]) == [True, False]
    assert_shows_scene(image, -10.9, -179)
    with h5py.File(path, "r+") as file:
        file["VZA"][0] = 75
    with pytest.raises(UnjudgeableError, match="limb"):
        read_map(image, None, None, SIDE)


def test_digital_typhoon_has_pixels_of_five_km_and_bad_ones_are_filled(tmp_path):
    kelvin = np.tile(250 + (np.arange(512.0)[:, None] - 255.5).clip(-120, 120) / 3, 512)
    kelvin[240:242] = -19.1
    with h5py.File(path := tmp_path / "2020090112-202009-HMW8-1.h5", "w") as file:
        file["Infrared"] = kelvin
    [image] = list_images([path])
    assert (image.storm, image.time, image.lat) == ("202009", NOON, None)
    expected = 250 + (np.arange(SIDE)[:, None] - MIDDLE) * 4 / 15
    assert np.abs(to_kelvin(read_map(image, 20, 130, SIDE)) - expected).max() <= 1
    with pytest.raises(InputError, match="only the name"):
        list_images([path.rename(tmp_path / "renamed.h5")])


def test_damaged_digital_typhoon_frames_can_be_judged(real_data):
    images = list_images(sorted(real_data.glob("digital-typhoon/198702/*.h5")))
    assert [problem_of(read_map(image, None, None, SIDE)) for image in images] == [""] * 3


@pytest.mark.parametrize(
    ("lon", "lons"),
    [
        (179.0, np.arange(-180, 180, 0.1)),
        (-1.0, np.linspace(0, 360, 3601)),
        (-50.0, np.arange(320, 300, -0.1)),
        (-179.0, np.r_[-180:-170:0.1, 170:179.95:0.1]),
        (-50.0, np.arange(-57, -43, 0.02)),
    ],
)
@pytest.mark.parametrize("lat", [20.0, -20.0])
def test_any_order_of_latitudes_and_longitudes(tmp_path, lat, lon, lons):
    lats = np.arange(lat - 6, lat + 6, 0.1)[:: 1 if lat > 0 else -1]
    [image] = listed(gridded(lat, lon, lats, lons), tmp_path)
    assert covers(image, [(lat, lon), (0, lon), (lat, lon + 180)]) == [True, False, len(lons) > 999]
    assert_shows_scene(image, lat, lon)


def test_packed_celsius_in_netcdf_3_with_longitude_first(tmp_path):
    data = gridded().transpose("time", "lon", "lat")
    data.field.values -= 273.15
    data.field.values[0, 70] = np.nan
    data.field.attrs["units"] = "degC"
    packing = {"field": {"dtype": "int16", "scale_factor": 0.01, "_FillValue": 0}}
    assert_shows_scene(*listed(data, tmp_path, format="NETCDF3_CLASSIC", encoding=packing), 15, -50)


def test_each_time_is_an_image(tmp_path):
    first, second = listed(gridded(hours=(12, 12.5)), tmp_path)
    assert (first.time, second.time, second.name) == (NOON, NOON + 1800, "made_20200901T123000")
    assert to_kelvin(read_map(second, 15, -50, SIDE)).max() == 285
    assert listed(gridded().isel(time=0), tmp_path)[0].time == NOON
    assert listed(gridded().isel(time=0, drop=True), tmp_path)[0].problem == "no time"


@pytest.mark.parametrize(
    "names",
    [
        {"irwin_cdr": "near 11 microns", "irwin_2": "near 11 microns", "irwvp": "near 6.7 microns"},
        {"ch4": "", "ch3": "", "ch5": ""},
        {"ch9": "10.8 um", "ch4": "3.9 um", "ch10": "12.0 um", "ch9v": "10.8 um variability"},
    ],
)
def test_the_window_band_is_chosen(tmp_path, names):
    data = gridded()
    for rank, (name, text) in reversed(list(enumerate(names.items()))):
        data[name] = (data.field - 9 * rank).assign_attrs(data.field.attrs, long_name=text)
    assert_shows_scene(*listed(data.drop_vars("field"), tmp_path), 15, -50)


def test_a_grid_that_cannot_be_used_says_why(tmp_path):
    data = gridded()
    with pytest.raises(InputError, match="any of field, other could be"):
        listed(data.assign(other=data.field), tmp_path)
    with pytest.raises(InputError, match="varies along band"):
        listed(data.expand_dims(band=2), tmp_path)
    with pytest.raises(InputError, match="no brightness temperature"):
        listed(data.assign(field=data.field.assign_attrs(standard_name="air")), tmp_path)
    assert listed(data.rename(field="irwvp"), tmp_path)[0].problem == "no infrared window band"
    assert listed(data.thin(lat=5, lon=5), tmp_path)[0].problem == "too coarse"
    with pytest.raises(UnjudgeableError, match="no position"):
        read_map(*listed(data, tmp_path), None, None, SIDE)


def test_fine_pixels_are_averaged(tmp_path):
    data = gridded(lats=np.arange(10, 20, 0.018), lons=np.arange(-55, -45, 0.018))
    data.field.values[:] = 270 + 3 * (-1) ** np.indices(data.field.shape).sum(axis=0)
    assert to_kelvin(read_map(*listed(data, tmp_path), 15, -50, SIDE)).std() < 0.3


def test_mergir_has_two_times(real_data):
    first, second = list_images([real_data / "geostationary/merg_2011010100_4km-pixel.nc"])
    assert second.time - first.time == 1800
    assert read_map(second, -10, -60, SIDE).min() != NO_DATA


def test_michaels_eye_is_in_the_middle_under_any_name(real_data, tmp_path):
    original = real_data / "geostationary" / MICHAEL
    [image], [renamed] = (list_images([p]) for p in (original, copied(original, tmp_path / "m.nc")))
    assert covers(image, [MICHAEL_AT, (15, -50), (0, 100)]) == [True, False, False]
    kelvin_map = read_map(image, *MICHAEL_AT, SIDE)
    assert problem_of(kelvin_map) == ""
    assert to_kelvin(kelvin_map)[MIDDLE - 6 :, MIDDLE - 6 :][:13, :13].max() > 225  # it is cloudy
    assert renamed.name == "m" and (read_map(renamed, *MICHAEL_AT, SIDE) == kelvin_map).all()
    assert problem_of(read_map(image, 26.0, -92.0, SIDE)) == NO_CORE
    with pytest.raises(UnjudgeableError, match="limb"):
        read_map(image, 15, -150, SIDE)


def test_the_bands_of_a_scan_are_one_image(real_data, tmp_path):
    names = [MICHAEL.replace("C13", f"C{band:02}") for band in range(1, 17)]
    names += [MICHAEL.replace("19384.nc", "19999.nc"), MICHAEL.replace("G16", "G17")]
    for name in names:
        (tmp_path / name).symlink_to(real_data / "geostationary" / MICHAEL)
    images = list_images([tmp_path / name for name in names])
    assert [[Path(f).name[17:29] for f in image.files] for image in images] == [
        ["M3C13_G16_s2"],
        ["M3C13_G17_s2"],
    ]


def test_a_visible_band_and_a_cut_down_file_say_why(real_data, caplog):
    [visible] = list_images(list(real_data.glob("geostationary/*C01*")))
    assert visible.problem == "no infrared window band" and visible.time > 0
    with pytest.raises(InputError, match=r"goes16_abi_cmip\.nc: lacks variables"):
        list_images([real_data / "geostationary/goes16_abi_cmip.nc"])
    assert not caplog.records


def test_abi_level_2_is_like_level_1(real_data, tmp_path):
    original = real_data / "geostationary" / MICHAEL
    path = copied(original, tmp_path / MICHAEL.replace("L1b-Rad", "L2-CMIP"))
    with netCDF4.Dataset(path, "r+") as file:
        fk1, fk2, bc1, bc2 = (file[f"planck_{n}"][:] for n in ("fk1", "fk2", "bc1", "bc2"))
        band = file.createVariable("CMI", "f4", ("y", "x"))
        band[:], band.units = (fk2 / np.log(fk1 / file["Rad"][:] + 1) - bc1) / bc2, "K"
    one, two = (read_map(image, *MICHAEL_AT, SIDE) for image in list_images([original, path]))
    assert np.abs(one.astype(int) - two).max() <= 1


def himawari_segment(number, lat, lon):
    """A tenth of a full disk of band 13 that shows the scene, in Satpy's own record types."""
    from pyresample.geometry import AreaDefinition
    from satpy.readers import ahi_hsd

    def block(kind, extra=0, **values):
        record = np.zeros(1, getattr(ahi_hsd, f"_{kind}_TYPE"))
        if "blocklength" in record.dtype.names:
            record["blocklength"] = record.itemsize + extra
        for name, value in values.items():
            record[name] = value
        return record.tobytes() + bytes(extra if kind != "CAL_INFO" else 0)

    day, reach, height = 59093.5, 5_500_000, 1_100_000
    geos = {"proj": "geos", "lon_0": 140.7, "h": 35_785_863, "a": 6_378_137, "b": 6_356_752.3}
    extent = (-reach, reach - number * height, reach, reach - (number - 1) * height)
    lons, lats = AreaDefinition("", "", "", geos, 5500, 550, extent)[:, 3800:4900].get_lonlats()
    h, c, k, metres = 6.62606957e-34, 299_792_458, 1.3806488e-23, 10.4e-6
    radiance = (
        2e-6 * h * c**2 / metres**5 / np.expm1(h * c / k / metres / scene(lats, lons, lat, lon))
    )
    counts = np.full((550, 5500), 65534, "<u2")
    counts[:, 3800:4900] = radiance * 400
    blocks = [
        block(
            "BASIC_INFO",
            satellite="Himawari-8",
            observation_area="FLDK",
            observation_timeline=1200,
            observation_start_time=day,
            observation_end_time=day,
        ),
        block("DATA_INFO", number_of_columns=5500, number_of_lines=550),
        block(
            "PROJ_INFO",
            sub_lon=140.7,
            CFAC=20466275,
            LFAC=20466275,
            COFF=2750.5,
            LOFF=2750.5,
            distance_from_earth_center=42164,
            earth_equatorial_radius=6378.137,
            earth_polar_radius=6356.7523,
        ),
        block("NAV_INFO", SSP_longitude=140.7, distance_earth_center_to_satellite=42164),
        block(
            "CAL_INFO",
            ahi_hsd._IRCAL_INFO_TYPE.itemsize,
            band_number=13,
            central_wave_length=10.4,
            count_value_error_pixels=65535,
            count_value_outside_scan_pixels=65534,
            gain_count2rad_conversion=1 / 400,
        ),
        block(
            "IRCAL_INFO",
            c1_rad2tb_conversion=1,
            speed_of_light=c,
            planck_constant=h,
            boltzmann_constant=k,
        ),
        block("INTER_CALIBRATION_INFO"),
        block("SEGMENT_INFO", total_number_of_segments=10, segment_sequence_number=number),
        *(
            block(f"{kind}_INFO", 40)
            for kind in ("NAVIGATION_CORRECTION", "OBSERVATION_TIME", "ERROR")
        ),
        block("SPARE"),
    ]
    return b"".join(blocks) + counts.tobytes()


def test_himawari_segments_are_joined_across_the_date_line(tmp_path):
    name = "HS_H08_20200901_1200_B13_FLDK_R20_S{:02}10.DAT"
    (tmp_path / name.format(4)).write_bytes(himawari_segment(4, 11, 172))
    (tmp_path / f"{name.format(5)}.bz2").write_bytes(bz2.compress(himawari_segment(5, 11, 172), 1))
    [image] = list_images(sorted(tmp_path.iterdir()))
    assert (len(image.files), image.time) == (2, NOON)
    assert covers(image, [(11, -178), (11, -50)]) == [True, False]
    assert_shows_scene(image, 11, 172)


def test_a_scan_without_a_projection_is_placed_by_its_pixels_positions(tmp_path):
    import satpy
    from pyresample.geometry import SwathDefinition
    from satpy.dataset import WavelengthRange

    y, x = np.mgrid[8:-8:-0.05, -8:8:0.05]
    lats, lons = 15 + y + x / 9, (x - y / 9) % 360 - 180
    noon = datetime(2020, 9, 1, 12)
    about = {
        "area": SwathDefinition(*(xr.DataArray(each, dims=("y", "x")) for each in (lons, lats))),
        "wavelength": WavelengthRange(10.2, 10.7, 11.2),
        "start_time": noon,
        "end_time": noon,
    }
    made = satpy.Scene()
    made["ir"] = xr.DataArray(scene(lats, lons, 15, 180), dims=("y", "x"), attrs=about)
    path = tmp_path / "GOES-15-imager-20200901120000-20200901120000.nc"
    made.save_datasets(writer="cf", filename=str(path))
    [image] = list_images([path])
    assert covers(image, [(15, 179), (15, 0)]) == [True, False]
    assert_shows_scene(image, 15, 180)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("notes.nc", "no satellite file of a known kind"),
        ("gk2a_ami_le1b_ir105_fd020ge_202009011200.nc", "another library|damaged"),
        ("H-000-MSG4__-MSG4________-IR_108___-000001___-202009011200-__", "HRIT_PRO file too"),
    ],
)
def test_other_files_say_what_they_lack(tmp_path, name, cause):
    (tmp_path / name).write_text("text")
    with pytest.raises(InputError, match=f"{name}: .*({cause})"):
        list_images([tmp_path / name])
