import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from huggingface_hub import hf_hub_download
from sklearn.datasets import load_sample_image

from skyfold.errors import InputError
from skyfold.learn.member import Member
from skyfold.learn.spec import ModelSpec
from skyfold.learn.training import TrainingData, train
from skyfold.nets.resnet import apply_to_colours, load_resnet, resnet_features

pytestmark = pytest.mark.xdist_group("embeddings")

RESNET = "timm/resnet18.a1_in1k"
MONASTERY, PALACE = 663, 698


@pytest.fixture(scope="module")
def weights():
    try:
        return Path(hf_hub_download(RESNET, "model.safetensors"))
    except OSError:
        pytest.skip(f"{RESNET} cannot be downloaded")


def test_the_resnet_recognises_a_photograph_of_the_summer_palace(weights):
    photograph = load_sample_image("china.jpg")[None, ::2, ::2]
    [scores] = apply_to_colours(load_resnet(RESNET), photograph)
    assert {MONASTERY, PALACE} < set(scores.argsort()[-3:])


def test_a_folder_gives_the_same_features_as_the_name(weights, tmp_path):
    shutil.copy(weights, tmp_path)
    kelvin = np.random.default_rng(0).integers(1, 255, (456, 640), np.uint8)
    features = resnet_features(kelvin, str(tmp_path), 64)
    assert len(features) == 512
    assert features == resnet_features(kelvin, RESNET, 64)


def test_other_weights_are_refused(tmp_path):
    (tmp_path / "model.safetensors").write_text("no weights")
    with pytest.raises(InputError, match="does not hold a ResNet-18"):
        load_resnet(str(tmp_path))


def flapping(count, seed):
    """Simulated steps whose class shows only in their order: the echo alternates, or does not."""
    random, y, cells = np.random.default_rng(seed), np.arange(count) % 2, []
    for label in y:
        steps = random.normal(size=(2 * random.integers(4, 15), 6)).astype(np.float32)
        echo = np.resize([-3, 3], len(steps))
        steps[:, 5] += echo if label else np.sort(echo)
        cells.append(steps.tobytes())
    return TrainingData(pd.DataFrame({"track_steps": cells}), y, ["glider", "flapper"])


@pytest.fixture(scope="module")
def member():
    return train(ModelSpec(kind="ridge", embedding_steps=50), flapping(200, 0), 0)


def test_the_track_cnn_gives_a_ridge_32_columns_that_hold_the_order_of_steps(member, tmp_path):
    new = flapping(60, 1)
    predicted = member.predict(new.table)
    assert len(member.encoder.numbers) == 32
    assert (predicted.argmax(axis=1) == new.y).mean() > 0.9
    member.save(tmp_path)
    assert np.array_equal(Member.load(tmp_path).predict(new.table), predicted)


def test_padding_changes_no_prediction(member):
    steps = np.random.default_rng(0).normal(size=(128, 6)).astype(np.float32)
    steps[2, 4] = np.nan
    table = pd.DataFrame({"track_steps": [steps[:n].tobytes() for n in (0, 1, 5, 11, 128)]})
    alone = np.vstack([member.predict(table[at : at + 1]) for at in range(len(table))])
    assert member.predict(table) == pytest.approx(alone, abs=1e-5)
