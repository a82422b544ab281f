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


def blend(network_results, default_results):
    rows = pd.read_parquet(network_results / "folds.parquet")
    network, default = (
        pd.read_parquet(folder / "oof.parquet").set_index("image_id").loc[rows["id"]].to_numpy()
        for folder in (network_results, default_results)
    )
    y, storms = rows["y"].to_numpy(), rows["storm"].to_numpy()
    print(f"errors correlate at {np.corrcoef(network[:, 0] - y, default[:, 0] - y)[0, 1]:.2f}")
    for share in (0, 0.25, 0.5, 1):
        mixed = share * network + (1 - share) * default
        change = estimate(paired_difference(y, mixed, default, "rmse", storms), "rmse")
        print(f"network {share:.0%}: RMSE {headline_score(y, mixed, 'rmse'):.2f}, change {change}")


def heat_near_the_eye(results, split):
    """On frames of major hurricanes in which the centre fix finds an eye."""
    model = FittedModel(results / "model")
    side, crop = (model.info.options["pixels"][key] for key in ("side", "crop"))
    labels = pd.read_parquet(results / "inputs" / f"{split}-labels.parquet")["label"]
    strong = (labels >= LOWER_BOUNDS["H3"]).to_numpy()
    files = [results / "feature_sets" / split / f"{name}.parquet" for name in model.info.sets]
    table = read_sets(files, strong)
    places = (np.indices((side, side)) + 0.5) * crop / side + (SIDE - crop) // 2 - 0.5
    found = []
    for name in table.index:
        eye = locate(kelvin_map(REAL_DATA / "nasa" / split / f"{name}.jpg", Camera(colour=False)))
        if eye.eye_radius:
            near = np.hypot(places[0] - eye.y, places[1] - eye.x) * KM_PER_PIXEL <= NEAR_KM
            _, [heat] = heat_maps(model.members["global"], table.loc[[name]])
            found.append([heat[near].sum() / heat.sum(), near.mean(), near.flat[heat.argmax()]])
    share, area, peaks = np.nanmean(found, axis=0)
    print(
        f"{split}: {len(found)} of {len(table)} strong frames have an eye. Within {NEAR_KM} km of "
        f"it lie {share:.0%} of the heat, {area:.0%} of the area and {peaks:.0%} of the peaks"
    )


if __name__ == "__main__":
    network_results, default_results = map(Path, sys.argv[1:])
    blend(network_results, default_results)
    for split in ("train", "test"):
        heat_near_the_eye(network_results, split)
