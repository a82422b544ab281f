"""The record of what a run is made from."""

import re
from typing import TYPE_CHECKING, Any

from skyfold.workflow.fingerprint import fingerprint
from skyfold.workflow.fit_batches import code_of

if TYPE_CHECKING:
    from skyfold.workflow.checked_task import CheckedTask

_SCRIPTS = ("check_data", "assign_folds", "fit_model", "blend_models", "score_model")


def manifest_of(task: "CheckedTask") -> dict[str, Any]:
    """The resolved config, and the hashes of the inputs and the code."""
    inventory, recipes = task.inventory, task.recipes
    source = task.settings.source()
    if source["weather"] and (url := source["weather"]["archive_url"]):
        # Manifests get shared, and an address may hold a key or a password.
        source["weather"]["archive_url"] = re.sub(r"(?<=//)[^/]*@|\?.*", "", url)
    specs = [spec for each in (recipes.main, *recipes.variants.values()) for spec in each.specs()]
    code = fingerprint(
        "write_manifest",
        *(f"scripts.{script}" for script in _SCRIPTS),
        *task.ensemble.feature_code(),
        *(each for name in task.features.sets for each in task.features.code(name)),
        *(each for spec in specs for each in code_of(spec)),
    )

    def section(*prefixes: str) -> dict[str, str]:
        return {key.partition(" ")[2]: code[key] for key in code if key.startswith(prefixes)}

    return {
        "task": task.name,
        "config": {
            **source,
            "recipe": task.settings.recipe,
            "metric": task.settings.metric,
            **recipes.main.in_full(),
            "schemes": recipes.schemes,
            "variants": {title: recipe.in_full() for title, recipe in recipes.variants.items()},
        },
        "simulated": inventory.description.simulated,
        "inputs": {
            "files": inventory.files,
            **{
                name: {
                    "rows": split.size,
                    "content": split.content,
                    "labels": inventory.pieces.get(f"{name}-labels.parquet"),
                }
                for name, split in inventory.splits.items()
            },
        },
        "code": section("module ", "plug-in "),
        "libraries": section("library "),
        "seeds": {"folds": 0, **{name: spec.seeds for name, spec in recipes.main.models.items()}},
    }
