"""The tasks whose pages are tested, and the models whose predictions are drawn."""

import shutil

import numpy as np
import pandas as pd
import yaml
from projects import ROOT, plant_table, plant_task

from skyfold.demo.storms import write_grey_storms
from skyfold.demo.tracks import write_tracks
from skyfold.model.saved_policy import POLICY, write_policy
from skyfold.radar.policy import Policy

STORED = ROOT / "tests" / "stored" / "format-2"
SCRIPT, IMAGE = "<script>ran=1</script>", '"><img src=absent.png onerror="ran=1">'
ODD_NAMES = [SCRIPT, IMAGE, "$x$", "_a", "海鸥", "{{ 7 * 7 }}", "long" * 60]
ODD_TASK = "_鳥 task"
TASKS = ["storms", "birds", "plants", ODD_TASK]
RIDGE = {"use": ["ridge"], "models": {"ridge": {}}, "folds": 3, "finer_folds": 2}


def odd_task(folder):
    """Forty classes and independent rows, with gaps, awkward names and no test set."""
    random = np.random.default_rng(0)
    label = np.r_[np.arange(400) % 40, np.arange(70) % len(ODD_NAMES)]
    table = pd.DataFrame({name: label + random.normal(0, 2, len(label)) for name in ODD_NAMES[:6]})
    table = table.mask(random.random(table.shape) < 0.1).assign(id=range(len(label)))
    table["<b>kind</b>"] = np.array([*ODD_NAMES, *(f"kind {n}" for n in range(33))])[label]
    table.to_csv(folder / "odd.csv", index=False)
    return {"layout": "table", "train": "odd.csv", "id": "id", "target": "<b>kind</b>", **RIDGE}


def write_tasks(folder):
    """The data and the config of four unlike tasks."""
    write_grey_storms(folder / "storms", storms=3, frames_per_storm=10)
    write_tracks(folder / "birds", train=150, test=0, days=3)
    plants = plant_task(folder, **RIDGE, variants={SCRIPT: {"use": ["constant"]}})
    test = plant_table(60, 1, seed=1).drop(columns="height")
    test.assign(water=test["water"] + 10, soil=SCRIPT).to_csv(folder / "test.csv", index=False)
    tasks = {
        "storms": {"layout": "nasa", "data": "storms", "features": ["dvorak"], **RIDGE},
        "birds": {"layout": "aicup", "data": "birds", "features": ["trajectory"], **RIDGE},
        "plants": plants | {"extrapolate": True},
        ODD_TASK: odd_task(folder),
    }
    (folder / "config.yaml").write_text(yaml.safe_dump({"keep_maps": False, "tasks": tasks}))


def wind_farm_model(folder):
    """The stored model of birds, with a rule to curtail by and a turbine."""
    model = shutil.copytree(STORED / "birds" / "model", folder / "model")
    (turbines := folder / "turbines.csv").write_text("lon,lat\n6.8,53.45\n")
    policy = Policy(curtail_from=0.15, turbines=str(turbines), near_m=3000, far_m=5000)
    write_policy(model / POLICY, policy)
    return model
