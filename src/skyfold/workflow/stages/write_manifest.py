"""`manifest.json`, and a copy of each distinct run under `runs/`."""

import platform
import shutil
from importlib.metadata import version

from skyfold.workflow.files import atomic, digest, read_json, write_json
from skyfold.workflow.runner import Work


def write_manifest(work: Work) -> None:
    manifest = work.settings["manifest"]
    run = digest(manifest)[:10]
    versions = {"skyfold": version("skyfold"), "python": platform.python_version()}
    write_json(work.outputs[0], {"run": run, **versions, **manifest})

    runs = work.folder / "runs"
    with atomic(runs / run) as draft:
        draft.mkdir()
        shutil.copyfile(work.outputs[0], draft / "manifest.json")
        for path in work.inputs["kept"]:
            shutil.copyfile(path, draft / path.name)
    earlier = read_json(runs / "order.json") if (runs / "order.json").exists() else []
    write_json(runs / "order.json", [*(name for name in earlier if name != run), run])
