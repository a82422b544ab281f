"""The job that records what a run was made from."""

import re

from skyfold.workflow.job import Job
from skyfold.workflow.planning.builder import Builder
from skyfold.workflow.planning.results import ResultPlan


def add_manifest(builder: Builder, results: ResultPlan) -> Job:
    inventory, recipes = builder.inventory, builder.recipes
    basis = {key: value for job in builder.jobs.values() for key, value in job.basis.items()}

    def section(prefix: str) -> dict[str, str]:
        return {k.removeprefix(prefix): basis[k] for k in sorted(basis) if k.startswith(prefix)}

    source = builder.task.source()
    if source["weather"] and (url := source["weather"]["archive_url"]):
        # Manifests get shared, and an address may hold a key or a password.
        source["weather"]["archive_url"] = re.sub(r"(?<=//)[^/]*@|\?.*", "", url)
    manifest = {
        "task": builder.name,
        "config": {
            **source,
            "recipe": builder.task.recipe,
            **recipes.main.in_full(),
            "schemes": recipes.schemes,
            "variants": {title: recipe.in_full() for title, recipe in recipes.variants.items()},
        },
        "simulated": inventory.description.simulated,
        "inputs": {
            "files": inventory.files,
            **{
                name: {"rows": split.size, "content": split.content, "labels": split.labels}
                for name, split in inventory.splits.items()
            },
        },
        "code": section("module "),
        "libraries": section("library "),
        "seeds": {"folds": 0, **{name: spec.seeds for name, spec in recipes.main.models.items()}},
    }
    return builder.add(
        "write_manifest",
        outputs=["manifest.json"],
        inputs={"kept": ["metrics.json", "oof.parquet", "folds.parquet"]},
        settings={"manifest": manifest},
        after={"scores": results.scores.key},
    )
