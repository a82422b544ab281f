"""What code a stage runs: the package's modules that it imports, and the libraries' versions."""

import ast
from functools import cache
from importlib import metadata
from importlib.util import resolve_name
from pathlib import Path

from skyfold.config.plugins import PLUGINS, code_named_by
from skyfold.files import digest, file_digest
from skyfold.paths import PACKAGE, PROJECT

LIBRARIES = {
    "PIL": ["pillow"],
    "catboost": ["catboost"],
    "cv2": ["opencv-python-headless", "opencv-python", "opencv"],
    "h5py": ["h5py"],
    "imblearn": ["imbalanced-learn", "scikit-learn", "scipy"],
    "lightgbm": ["lightgbm"],
    "netCDF4": ["netCDF4", "cftime"],
    "numpy": ["numpy"],
    "pandas": ["pandas", "numpy"],
    "pyarrow": ["pyarrow"],
    "satpy": ["satpy", "pyresample", "pyproj", "pyorbital"],
    "scipy": ["scipy"],
    "shapely": ["shapely"],
    "sklearn": ["scikit-learn", "scipy"],
    "torch": ["torch"],
    "xarray": ["xarray"],
    "xgboost": ["xgboost-cpu", "xgboost"],
}
"""The distributions whose versions can change a number, by the name that is imported."""

_REGISTRIES = tuple(
    f"skyfold.{name}"
    for name in ("learn.kinds", "config.feature_sets", "config.layouts", "workflow.fingerprint")
)
"""Lists of what is on offer. A job depends on the entries that it uses, not on the rest."""
_REPORT = "skyfold.report"


@cache
def fingerprint(script: str, *called: str) -> dict[str, str]:
    """The hash or version of all that a script imports, and of what it calls as `module:name`.

    Snakemake itself would not notice an edit to an imported module.
    """
    found = {f"function {name}": "used" for name in called if ":" in name}
    waiting = [f"scripts.{script}", *(each for name in called for each in _modules(name))]
    seen = set(_REGISTRIES)
    while waiting:
        name = _defining_module(waiting.pop())
        # Layouts import their sections of the report, which no other job runs.
        if name in seen or (name.startswith(_REPORT) and script != "write_report"):
            continue
        seen.add(name)
        if path := _source_file(name):
            key = f"plug-in {PLUGINS[name]}" if name in PLUGINS else f"module {name}"
            found[key], imports = hash_and_imports(path)
            waiting += [_absolute(each, name, path) for each in imports]
            # Importing a module runs its package too. Skyfold's own do nothing.
            waiting += [name.rpartition(".")[0]] * (not name.startswith("skyfold"))
        for distribution in LIBRARIES.get(name.partition(".")[0], ()):
            if version := _version(distribution):
                found[f"library {distribution}"] = version
    # A plug-in may name code that lives beside it, and a job must load it all the same.
    for name, provider in PLUGINS.items():
        if any(each in called for each in code_named_by(name)):
            found[f"plug-in {provider}"] = hash_and_imports(Path(provider))[0]
    if script == "write_report":
        templates = sorted((PACKAGE / "report" / "templates").glob("[!.]*"))
        found["page's template"] = digest(list(map(file_digest, templates)))
    return dict(sorted(found.items()))


@cache
def hash_and_imports(path: Path) -> tuple[str, list[str]]:
    """A hash of a module that ignores comments, docstrings and layout, and all that it imports."""
    tree, imports = ast.parse(path.read_bytes()), []
    waiting: list[ast.AST] = [tree]
    for node in waiting:
        for field in ("body", "orelse", "handlers", "finalbody", "cases"):
            if block := getattr(node, field, None):
                block[:] = [each for each in block if not _is_prose(each)]
                waiting += block
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (f"{node.module}." if node.module else "")
            imports += [module + alias.name for alias in node.names]
    return digest(ast.dump(tree)), imports


def _modules(called: str) -> list[str]:
    """The module of `module:name`, or all those of `package.*`."""
    if not called.endswith(".*"):
        return [called.partition(":")[0]]
    files = PACKAGE.parent.joinpath(*called.split(".")[:-1]).glob("[!_.]*.py")
    return [called.replace("*", file.stem) for file in files]


def _absolute(imported: str, module: str, path: Path) -> str:
    return resolve_name(imported, module if path.stem == "__init__" else module.rpartition(".")[0])


def _is_prose(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _defining_module(name: str) -> str:
    """The module itself, or the one that a function or class of this name comes from."""
    if _source_file(name):
        return name
    parent, _, member = name.rpartition(".")
    if (path := _source_file(parent)) and path.suffix == ".pyi":
        exports = (each for each in hash_and_imports(path)[1] if each.endswith(f".{member}"))
        return _absolute(next(exports, name), parent, path).rpartition(".")[0]
    return parent or name


@cache
def _source_file(name: str) -> Path | None:
    """Of the package, its scripts, a plug-in, or a module beside a plug-in."""
    top, *parts = name.split(".")
    roots = {"skyfold": [PACKAGE], "scripts": [PROJECT / top]}
    beside = [Path(path).parent / top for path in PLUGINS.values() if top]
    bases = [root.joinpath(*parts) for root in roots.get(top, beside)]
    # A lazy package names what it exports in its stub.
    files = (f"{base}{end}" for base in bases for end in (".py", "/__init__.pyi", "/__init__.py"))
    return next(filter(Path.is_file, map(Path, files)), None)


@cache
def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None
