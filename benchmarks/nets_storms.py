"""What a network adds to `default`, and how much of Grad-CAM's heat lies near the eye.

python -m benchmarks.nets_storms ALEXNET_RESULTS DEFAULT_RESULTS

Each is the folder of a finished task on the real storms, such as results/storms.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import REAL_DATA
from skyfold.cyclone import Camera, kelvin_map, locate
from skyfold.cyclone.grid import SIDE
from skyfold.cyclone.scale import LOWER_BOUNDS
from skyfold.cyclone.units import KM_PER_PIXEL
from skyfold.learn.metrics import headline_score, paired_difference
from skyfold.model.feature_tables import read_sets
from skyfold.model.fitted import FittedModel
from skyfold.nets.grad_cam import heat_maps
from skyfold.wording import estimate

NEAR_KM = 100


def labelled(results, split):
    """Each frame's storm and wind, by its id."""
    parts = (results / "inputs" / f"{split}-{part}.parquet" for part in ("rows", "labels"))
    return pd.concat(map(pd.read_parquet, parts), axis=1).set_index("id")


def estimates(results, split):
    """Held out for training frames, and as submitted for test frames."""
    if split == "train":
        return pd.read_parquet(results / "oof.parquet").set_index("image_id").dropna()
    return pd.read_csv(results / "submission.csv", index_col="image_id")


def blend(network_results, default_results, split):
    network = estimates(network_results, split)
    rows = labelled(network_results, split).loc[network.index]
    network, default = network.to_numpy(), estimates(default_results, split).loc[rows.index].values
    y, storms = rows["label"].to_numpy(), rows["storm"].to_numpy()
    correlation = np.corrcoef(network[:, 0] - y, default[:, 0] - y)[0, 1]
    print(f"{split}: errors on {len(y)} frames correlate at {correlation:.2f}")
    for share in (0, 0.25, 0.5, 1):
        mixed = share * network + (1 - share) * default
        change = estimate(paired_difference(y, mixed, default, "rmse", storms), "rmse")
        print(f"network {share:.0%}: RMSE {headline_score(y, mixed, 'rmse'):.2f}, change {change}")
    if split == "test":
        for storm, errors in pd.Series(network[:, 0] - y).groupby(storms):
            rmse = (errors**2).mean() ** 0.5
            print(f"the network on {storm}: RMSE {rmse:.1f}, bias {errors.mean():+.1f}")


def heat_near_the_eye(results, split):
    """On frames of major hurricanes in which the centre fix finds an eye."""
    model = FittedModel(results / "model")
    side, crop = (model.info.options["pixels"][key] for key in ("side", "crop"))
    files = [results / "feature_sets" / split / f"{name}.parquet" for name in model.info.sets]
    table = read_sets(files)
    table = table[labelled(results, split)["label"][table.index] >= LOWER_BOUNDS["H3"]]
    places = (np.indices((side, side)) + 0.5) * crop / side + (SIDE - crop) // 2 - 0.5
    found = []
    for name in table.index:
        eye = locate(kelvin_map(REAL_DATA / "nasa" / split / f"{name}.jpg", Camera(colour=False)))
        if eye.eye_radius:
            near = np.hypot(places[0] - eye.y, places[1] - eye.x) * KM_PER_PIXEL <= NEAR_KM
            _, [heat] = heat_maps(model.members["global"], table.loc[[name]])
            found.append([heat[near].sum() / heat.sum(), near.mean(), near.flat[heat.argmax()]])
    print(f"{split}: {len(found)} of {len(table)} strong frames have an eye")
    if found:
        share, area, peaks = np.nanmean(found, axis=0)
        parts = f"{share:.0%} of the heat, {area:.0%} of the area and {peaks:.0%} of the peaks"
        print(f"within {NEAR_KM} km of it lie {parts}")


if __name__ == "__main__":
    network_results, default_results = map(Path, sys.argv[1:])
    for split in ("train", "test"):
        blend(network_results, default_results, split)
        heat_near_the_eye(network_results, split)
