"""Users' own files that add feature sets, kinds of model and layouts."""

import sys
import traceback
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from skyfold.config.feature_sets import FEATURE_SETS, MAPS, NEEDS, FeatureSet
from skyfold.config.layouts import LAYOUTS, LayoutEntry
from skyfold.errors import InputError
from skyfold.learn.kinds import ALL_KINDS, Kind
from skyfold.settings import unknown

REGISTRIES: dict[str, dict[str, Any]] = {
    "feature set": FEATURE_SETS,
    "kind of model": ALL_KINDS,
    "layout": LAYOUTS,
}
_DECLARED_AS = {
    "feature set": ("FEATURE_SETS", FeatureSet, "function"),
    "kind of model": ("KINDS", Kind, "learner"),
    "layout": ("LAYOUTS", LayoutEntry, "layout"),
}
"""The plug-in's dictionary, the type of its entries, and the field that names their code."""

PLUGINS: dict[str, str] = {}
"""The path of each loaded plug-in, by its module's name."""
PROVIDERS: dict[tuple[str, str], str] = {}
"""The module's name of the plug-in behind each registry's entry."""


def load_plugin(path: str | Path) -> None:
    """Run a plug-in, and add what its `FEATURE_SETS`, `KINDS` and `LAYOUTS` name."""
    module = _run(Path(path))
    PLUGINS[module.__name__] = str(path)
    if not any(hasattr(module, variable) for variable, _, _ in _DECLARED_AS.values()):
        raise InputError(f"{path}: defines none of FEATURE_SETS, KINDS and LAYOUTS")
    for what, (variable, entry_type, field) in _DECLARED_AS.items():
        entries = getattr(module, variable, {})
        if not isinstance(entries, dict) or not all(
            isinstance(entry, entry_type) and str(name).isidentifier()
            for name, entry in entries.items()
        ):
            cause = f"{variable} must map plain names, such as my_own, to {entry_type.__name__}"
            raise InputError(f"{path}: {cause}")
        for name, entry in entries.items():
            if name in REGISTRIES[what] and PROVIDERS.get((what, name)) != module.__name__:
                raise InputError(f"{path}: the {what} '{name}' exists already; rename yours")
            code = getattr(entry, field)
            qualified = f"{getattr(code, '__module__', '')}:{getattr(code, '__qualname__', '<')}"
            if "<" in (named := code if isinstance(code, str) else qualified):
                raise InputError(f"{path}: define the code of '{name}' at the top level, by name")
            REGISTRIES[what][name] = entry._replace(**{field: named})
            PROVIDERS[what, name] = module.__name__
    for name, entry in getattr(module, "FEATURE_SETS", {}).items():
        if fault := _feature_set_fault(entry):
            raise InputError(f"{path}: the feature set '{name}': {fault}")


def _feature_set_fault(entry: FeatureSet) -> str | None:
    if isinstance(entry.needs, str) or isinstance(entry.builds_on, str):
        return "'needs' and 'builds_on' are tuples, such as ('columns',)"
    choices = [
        ("source", [entry.source], ["context", "points", *MAPS]),
        ("need", entry.needs, NEEDS),
        (
            "feature set",
            entry.builds_on,
            [n for n, s in FEATURE_SETS.items() if s.source != "context"],
        ),
    ]
    faults = (
        unknown(what, n, known) for what, names, known in choices for n in names if n not in known
    )
    return next(faults, None)


def code_named_by(plugin: str) -> list[str]:
    """The functions and classes of a plug-in's entries, as `module:name`."""
    own = (entry for entry, provider in PROVIDERS.items() if provider == plugin)
    return [getattr(REGISTRIES[what][name], _DECLARED_AS[what][2]) for what, name in own]


def _run(path: Path) -> ModuleType:
    if path.suffix != ".py" or not path.is_file():
        raise InputError(f"{path}: no such Python file")
    name, file = path.stem, path.resolve()
    other = find_spec(name) if name.isidentifier() else None
    taken = other and other.origin and Path(other.origin).resolve() != file and name not in PLUGINS
    if taken or not name.isidentifier():
        raise InputError(f"{path}: its name is taken or not one of a Python module; rename it")
    # Its neighbours can then be imported, as a script's can.
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    spec = spec_from_file_location(name, file)
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    try:
        # From the source, since Python's cache of bytecode can miss a quick or backdated edit.
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
        raise InputError(f"{path}{''.join(lines[-1:])}: {error!r}") from error
    return module
