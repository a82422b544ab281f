import numpy as np
import pyarrow as pa
from pytest import approx

from skyfold.radar import trajectory_features
from skyfold.radar.augment import augment


def test_a_copy_depends_on_id_and_number_alone(simulated):
    whole = augment(simulated, copy=1).to_arrow()
    shards = [augment(simulated.slice(*ends), copy=1).to_arrow() for ends in [(0, 7), (7, 600)]]
    assert pa.concat_tables(shards) == whole
    assert whole["id"] == simulated.to_arrow()["id"]
    assert augment(simulated, copy=2).to_arrow() != whole


def test_rotation_keeps_lengths_in_metres(simulated):
    before = trajectory_features(simulated)
    after = trajectory_features(augment(simulated, copy=0, jitter=0, time_warp=0))
    kept = ["path_length", "speed_max", "turn_mean", "lon_mean", "lat_mean", "rcs_std"]
    np.testing.assert_allclose(after[kept], before[kept], rtol=1e-5)
    turned = np.radians(after["heading"] - before["heading"])
    assert abs(np.exp(1j * turned).mean()) < 0.15


def test_time_warp_changes_every_speed_alike(simulated):
    warped = augment(simulated, copy=0, jitter=0, rotate=False, time_warp=0.1)
    factor = simulated.reported("airspeed") / warped.reported("airspeed")
    assert (factor.min(), factor.max()) == approx((0.9, 1.1), abs=0.01)
    speeds = [trajectory_features(tracks)["speed_mean"] for tracks in (simulated, warped)]
    np.testing.assert_allclose(speeds[0] / speeds[1], factor, rtol=1e-5)
    np.testing.assert_allclose(warped.midpoint_times(), simulated.midpoint_times(), atol=1e-3)


def test_jitter_has_the_stated_size(simulated):
    shaken = augment(simulated, copy=0, jitter=0.5, rotate=False, time_warp=0)
    east = shaken.ground_metres[0] - simulated.ground_metres[0]
    sizes = [east.std(), (shaken.alt - simulated.alt).std(), (shaken.rcs - simulated.rcs).std()]
    assert sizes == approx([1.5, 1, 0.15], rel=0.04)
    np.testing.assert_allclose(shaken.reported("max_z"), shaken.points.max(shaken.alt))
