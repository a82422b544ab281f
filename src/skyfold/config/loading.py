"""Reading a config from YAML files and the command line."""

from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from skyfold.config.plugins import load_plugin
from skyfold.config.schema import Config, Raw
from skyfold.errors import InputError
from skyfold.paths import PROJECT
from skyfold.settings import explain, unknown


def merged(base: Mapping[str, Any], override: Mapping[str, Any]) -> Raw:
    """`base` with `override` laid over it, key by key at every depth."""
    result = dict(base)
    for key, value in override.items():
        both = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
        result[key] = merged(result[key], value) if both else value
    return result


def read_yaml(path: Path) -> Raw:
    """A YAML file of keys and values."""
    try:
        with path.open(encoding="utf-8-sig") as stream:
            values = yaml.safe_load(stream) or {}
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (yaml.YAMLError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(values, dict):
        raise InputError(f"{path}: expected keys and values, such as 'tasks:'")
    return values


def load_config(raw: Mapping[str, Any], assignments: Sequence[str] = ()) -> Config:
    """Check a config, after `a.b=3` assignments, and load its plug-ins.

    With no tasks of its own it gets the demo's. Within another workflow's config, it stands under
    the key `skyfold`.
    """
    raw = raw.get("skyfold", raw)
    demo, own = read_yaml(PROJECT / "config" / "config.yaml"), raw.get("tasks")
    if "tasks" not in raw or _only_overrides(own, demo["tasks"]):
        raw = merged(demo, raw)
    changed = reduce(merged, map(_parse_assignment, assignments), dict(raw))
    if isinstance(known := raw["tasks"], dict) and isinstance(changed["tasks"], dict):
        for name, task in changed["tasks"].items():
            if name not in known and isinstance(task, dict) and "layout" not in task:
                raise InputError(f"--set: {unknown('task', name, known)}")
    plugins = changed.get("plugins")
    for path in plugins if isinstance(plugins, list) else ():
        load_plugin(str(path))
    try:
        return Config.model_validate(changed)
    except ValidationError as error:
        raise explain(error) from None


def _only_overrides(tasks: Any, demo: Raw) -> bool:
    if not tasks or not isinstance(tasks, dict):
        return False
    return all(n in demo and isinstance(t, dict) and "layout" not in t for n, t in tasks.items())


def _parse_assignment(assignment: str) -> Raw:
    key, equals, text = assignment.partition("=")
    try:
        value = yaml.safe_load(text)
    except yaml.YAMLError:
        equals = ""
    if not equals:
        raise InputError(f"--set {assignment}: expected key=value, as in tasks.birds.folds=5")
    for part in reversed(key.split(".")):
        value = {part: value}
    return dict(value)
