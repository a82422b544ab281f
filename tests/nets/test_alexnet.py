"""The networks on planted frames: noise with one spot, whose brightness is the wind."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

from skyfold.context import Context
from skyfold.cyclone.expertise import divide_scale
from skyfold.cyclone.pixels import earlier_pixel_features
from skyfold.layouts.nasa import Nasa
from skyfold.learn.member import Member
from skyfold.learn.spec import ModelSpec
from skyfold.learn.training import TrainingData, train
from skyfold.nets import loop
from skyfold.nets.alexnet import AlexNet
from skyfold.nets.device import device, on_gpu
from skyfold.nets.frames import half_rotated, rotated
from skyfold.nets.grad_cam import heat_maps
from skyfold.nets.sampling import BalancedSampler, bootstrap, stopping_rows

pytestmark = pytest.mark.xdist_group("alexnet")

SIDE = 32
QUICK = ModelSpec(kind="alexnet", steps=10, batch=4, rotations=1)


def planted(count, seed):
    """The frames with their winds, and each pixel's distance from its frame's spot."""
    random = np.random.default_rng(seed)
    winds = random.integers(25, 140, count).astype(float)
    spots = random.uniform(7, SIDE - 7, (2, count, 1, 1))
    distance = np.hypot(*(np.indices((SIDE, SIDE))[:, None] - spots))
    frames = random.uniform(20, 50, distance.shape) + 1.4 * winds[:, None, None] * (distance < 3.5)
    table = pd.DataFrame({"pixels": [frame.tobytes() for frame in frames.astype(np.uint8)]})
    return TrainingData(table, winds, [], groups=pd.Series(np.arange(count) % 10)), distance


@pytest.fixture(scope="module")
def members():
    spec = ModelSpec(kind="alexnet", steps=100, batch=16)
    return [train(spec, planted(400, 0)[0], seed) for seed in range(2)]


def test_the_network_learns_the_wind_and_survives_saving(members, tmp_path):
    new, _ = planted(40, 1)
    predicted = members[0].predict(new.table)
    assert np.std(predicted[:, 0] - new.y) < 0.4 * new.y.std()
    members[0].save(tmp_path)
    assert np.array_equal(Member.load(tmp_path).predict(new.table), predicted)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".npz", ".safetensors"}


def test_grad_cam_finds_the_planted_spot(members):
    new, distance = planted(60, 1)
    strong = new.y > 90
    maps, median = heat_maps(members, new.table[strong])
    near = distance[strong] < 7
    assert maps.shape == (2, *near.shape)
    assert (median * near).sum() / median.sum() > 2.5 * near.mean()
    assert np.mean([n.flat[m.argmax()] for n, m in zip(near, median, strict=True)]) > 0.9


def test_averaging_over_rotations_makes_a_quarter_turn_change_nothing(members):
    frame = np.frombuffer(planted(1, 2)[0].table["pixels"][0], np.uint8).reshape(SIDE, SIDE)
    table = pd.DataFrame({"pixels": [frame.tobytes(), np.rot90(frame).tobytes()]})
    upright, turned = members[0].predict(table)
    assert turned == pytest.approx(upright, rel=1e-5)


def test_the_papers_size_has_between_four_and_five_million_parameters():
    assert 4e6 < sum(weights.numel() for weights in AlexNet(1, 366).parameters()) < 5e6


def test_a_stopped_fit_resumes_and_ends_as_an_unbroken_one(tmp_path, monkeypatch, capsys):
    data, _ = planted(40, 0)
    unbroken = train(QUICK, data, 0).predict(data.table)
    assert not np.array_equal(train(QUICK, data, 1).predict(data.table), unbroken)

    def stop_at_step_three(line, flush):
        if line.startswith("step 3 "):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "print", stop_at_step_three, raising=False)
        train(QUICK, data, 0, checkpoints=tmp_path)
    capsys.readouterr()
    assert np.array_equal(train(QUICK, data, 0, checkpoints=tmp_path).predict(data.table), unbroken)
    assert capsys.readouterr().out.startswith("resuming after round 3\nstep 4 of 10")


def test_a_cpus_checkpoint_resumes_with_the_loss_scaler_of_a_gpu(tmp_path, monkeypatch, capsys):
    data, scaler = planted(40, 0)[0], torch.GradScaler
    for scaled in (False, True):
        monkeypatch.setattr(
            torch, "GradScaler", lambda kind, enabled, on=scaled: scaler(kind, enabled=on)
        )
        train(QUICK, data, 0, checkpoints=tmp_path)
    assert "resuming" in capsys.readouterr().out


@pytest.mark.skipif(not on_gpu(), reason="needs a CUDA GPU")
def test_a_network_from_a_gpu_predicts_the_same_on_a_cpu(members, tmp_path, monkeypatch):
    table = planted(40, 1)[0].table
    predicted = members[0].predict(table)
    members[0].save(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(torch.cuda, "is_available", lambda: False)
        device.cache_clear()
        on_cpu = Member.load(tmp_path).predict(table)
    device.cache_clear()
    assert on_cpu == pytest.approx(predicted, abs=1e-3)


@pytest.mark.parametrize(("slack", "kept"), [(0, 1), (0.5, 3)])
def test_training_stops_early_and_keeps_the_last_round_near_the_best(slack, kept):
    network, losses, weights = torch.nn.Linear(1, 1), iter([3, 1, 2, 1.4, 2, 2, 2, 2, 0]), []

    def stopping_loss():
        weights.append(network.weight.item())
        return next(losses)

    course = loop.Course(steps=10, rate=0.1, seed=0, slack=slack)
    loop.fit_network(network, lambda _: network.weight.sum(), course, stopping_loss)
    assert len(set(weights)) == kept + 1 + loop.PATIENCE
    assert network.weight.item() == weights[kept]


def test_batches_are_balanced_over_speed_and_then_over_storm():
    sizes = {(30, "long"): 900, (30, "short"): 10, (60, "long"): 80, (140, "short"): 1}
    winds, storms = map(np.array, zip(*(k for k in sizes for _ in range(sizes[k])), strict=True))
    sampler, random = BalancedSampler(winds, storms), np.random.default_rng(0)
    batches = np.array([sampler.draw(12, random) for _ in range(500)])
    assert (np.sort(winds[batches]) == np.repeat([30, 60, 140], 4)).all()
    assert (storms[batches][winds[batches] == 30] == "short").mean() == pytest.approx(0.5, abs=0.03)
    assert len(np.unique(batches)) > 500


def test_bootstraps_differ_and_each_spans_all_speeds():
    winds = np.array([*[30.0] * 100, *[60.0] * 5, 140.0])
    first, second = (bootstrap(winds, np.random.default_rng(seed)) for seed in range(2))
    assert np.array_equal(winds[first], winds)
    assert set(first) != set(second)
    assert len(set(first)) < 80


def test_stopping_takes_whole_storms_and_leaves_the_extremes():
    storms, winds = np.repeat(np.arange(10), 5), np.arange(50.0)
    for seed in range(20):
        aside = stopping_rows(winds, storms, 0.2, np.random.default_rng(seed))
        assert aside.sum() == 10 and len(set(storms[aside])) == 2
        assert not aside[[0, -1]].any()
    assert not stopping_rows(winds, storms * 0, 0.2, np.random.default_rng(0)).any()


def test_labels_of_the_storms_for_stopping_move_no_weight():
    data, _ = planted(40, 0)
    aside = stopping_rows(data.y, data.groups.to_numpy(), 0.1, np.random.default_rng(0))
    one_round = QUICK.model_copy(update={"steps": 1})
    changed = replace(data, y=np.where(aside, np.median(data.y), data.y))
    before, after = (train(one_round, each, 0).predict(data.table) for each in (data, changed))
    assert aside.any() and np.array_equal(before, after)


def test_half_of_a_batch_is_rotated():
    images = torch.rand(8, 2, SIDE, SIDE, device=device())
    after = half_rotated(images.clone(), np.random.default_rng(0))
    assert (after == images).flatten(1).all(dim=1).sum() == 4
    quarter = rotated(images, np.full(8, np.pi / 2))
    assert torch.allclose(quarter, images.rot90(1, (2, 3)), atol=1e-4)


def test_earlier_frames_come_from_the_same_storm_and_never_from_later():
    hours = {"a6": 6, "a0": 0, "b4": 4, "a3": 3.01, "a99": 99}
    rows = pd.DataFrame({"id": [*hours], "time": np.array([*hours.values()]) * 3600})
    rows["storm"] = rows["id"].str[0]
    context = Context(pd.DataFrame({"pixels": [name.encode() for name in hours]}), rows)
    found = earlier_pixel_features(context, [3, 12])
    assert found["pixels_3h_ago"].tolist() == [b"a3", b"a0", b"b4", b"a0", b"a99"]
    assert found["pixels_12h_ago"].tolist() == [b"a0", b"a0", b"b4", b"a0", b"a99"]
    assert not earlier_pixel_features(replace(context, alone=True), [3])["earlier_hours"].any()


@pytest.mark.parametrize(
    ("overlap", "ranges"),
    [(0, [0, 34, 34, 64, 64, 124]), (1 / 3, [0, 44, 34 - 34 / 3, 84, 54, 124])],
)
def test_experts_overlap_as_asked_and_thin_categories_merge(overlap, ranges):
    winds, storms = np.array([20, 25, 40, 50, 70, 123]), np.array([*"ababab"])
    experts = divide_scale(winds, storms, 2, overlap)
    assert ["".join(each.categories) for each in experts] == ["TD", "TS", "H1H2H3H4H5"]
    assert [end for each in experts for end in (each.low, each.high)] == pytest.approx(ranges)
    assert len(divide_scale(winds, storms, 3, overlap)) == 1


def test_the_gate_picks_the_expert_of_its_category_and_is_averaged_with_it():
    experts = np.tile(np.arange(7) * 10.0, (3, 1))
    assert Nasa().route(np.array([[20.0], [64], [150]]), experts)[:, 0].tolist() == [10, 42, 105]
