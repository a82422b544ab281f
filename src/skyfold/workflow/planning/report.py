"""The job that writes the report."""

from typing import Any

from skyfold.workflow.feature_sets import MAPS
from skyfold.workflow.files import file_digest
from skyfold.workflow.planning.builder import Builder
from skyfold.workflow.planning.results import TEST_LABELS, ResultPlan
from skyfold.workflow.planning.views import TEST, TRAIN
from skyfold.workflow.project import PACKAGE

TEMPLATES = PACKAGE / "report" / "templates"
GRAD_CAM = "skyfold.nets.grad_cam:heat_maps"


def add_report(builder: Builder, results: ResultPlan) -> None:
    splits, description = builder.inventory.splits, builder.inventory.description
    inputs: dict[str, Any] = {
        "manifest": "manifest.json",
        "metrics": "metrics.json",
        "folds": "folds.parquet",
        "held_out": "held_out.npz",
        "model": "model",
        "train": TRAIN.table,
        "variants": results.variants and results.variants.outputs[0],
        "test": None,
    }
    after = {
        "manifest": builder.jobs["write_manifest"].key,
        "scores": results.scores.key,
        "variants": results.variants and results.variants.key,
        "submission": results.submission and results.submission.key,
        "training data": splits["train"].content,
        "list of jobs": list(builder.jobs),
        "page's template": {path.name: file_digest(path) for path in TEMPLATES.glob("[!.]*")},
    }
    if results.submission:
        inputs["test"] = {
            "features": TEST.table,
            "rows": "inputs/test-rows.parquet",
            "labels": splits["test"].labels and TEST_LABELS,
            "predictions": "predictions.csv",
        }
    uses = results.learners
    # The few frames and tracks on show are decoded again, since maps may not have been kept.
    if description.has_images:
        inputs["frames"] = "inputs/train-frames.parquet"
        uses = [*uses, MAPS["coldness"], MAPS["kelvin"]]
    if description.layout == "aicup":
        inputs["tracks"] = [f"inputs/{shard}.arrow" for shard in splits["train"].shards]
    networks = [
        name
        for name, spec in results.recipe.models.items()
        if spec.kind == "alexnet" and spec in results.shipped
    ]
    builder.add(
        "write_report",
        outputs=["report.html"],
        inputs=inputs,
        settings={"task": builder.name, "network": next(iter(networks), None)},
        after=after,
        uses=[*uses, *[GRAD_CAM] * bool(networks)],
        **results.cost,
    )
