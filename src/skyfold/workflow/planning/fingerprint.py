"""What code a stage runs: the package's modules that it imports, and the libraries' versions."""

import ast
from functools import cache
from importlib import metadata
from pathlib import Path

from skyfold.workflow.files import digest, read_json, write_json
from skyfold.workflow.project import PACKAGE, PROJECT

LIBRARIES = {
    "PIL": ["pillow"],
    "catboost": ["catboost"],
    "cv2": ["opencv-python-headless", "opencv-python", "opencv"],
    "imblearn": ["imbalanced-learn", "scikit-learn", "scipy"],
    "lightgbm": ["lightgbm"],
    "numpy": ["numpy"],
    "pandas": ["pandas", "numpy"],
    "pyarrow": ["pyarrow"],
    "scipy": ["scipy"],
    "sklearn": ["scikit-learn", "scipy"],
    "torch": ["torch"],
    "xgboost": ["xgboost-cpu", "xgboost"],
}
"""The distributions whose versions can change a number, by the name that is imported."""

_REGISTRIES = ("skyfold.learn.kinds", "skyfold.workflow.feature_sets")
"""Lists of what is on offer. A job depends on the entries that it uses, not on the rest."""


class Fingerprints:
    def __init__(self, cache_file: Path) -> None:
        """Parsing is the slow part, so its results are kept in `cache_file`, by source text."""
        self._cache_file = cache_file
        self._stored = read_json(cache_file) if cache_file.exists() else {}
        self._used: dict[str, tuple[str, list[str]]] = {}
        self._summary = cache(self._summarise)
        self.of = cache(self._of)

    def save(self) -> None:
        if not self._used.keys() <= self._stored.keys():
            write_json(self._cache_file, self._used)

    def _of(self, *entries: str) -> dict[str, str]:
        """The hash or version of all that these modules (or `module:name`s, or scripts) use."""
        found = {f"function {entry}": "used" for entry in entries if ":" in entry}
        waiting, seen = [entry.partition(":")[0] for entry in entries], set(_REGISTRIES)
        while waiting:
            name = self._defining_module(waiting.pop())
            if name in seen:
                continue
            seen.add(name)
            if path := _source_file(name):
                found[f"module {name}"], imports = self._summary(path)
                waiting += imports
            for distribution in LIBRARIES.get(name.partition(".")[0], ()):
                if version := _version(distribution):
                    found[f"library {distribution}"] = version
        return dict(sorted(found.items()))

    def _defining_module(self, name: str) -> str:
        """The module itself, or the one that a function or class of this name comes from."""
        if _source_file(name):
            return name
        parent, _, member = name.rpartition(".")
        if (path := _source_file(parent)) and path.suffix == ".pyi":
            exports = (e for e in self._summary(path)[1] if e.endswith(f".{member}"))
            return next(exports, name).rpartition(".")[0]
        return parent or name

    def _summarise(self, path: Path) -> tuple[str, list[str]]:
        source = path.read_text(encoding="utf-8")
        key = digest(path.parent.name, source)
        self._used[key] = self._stored.get(key) or _parse(source, path)
        return self._used[key]


def _parse(source: str, path: Path) -> tuple[str, list[str]]:
    """A hash that ignores comments, docstrings and layout, and every name imported."""
    tree = ast.parse(source)
    imports = []
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _is_prose(statement)]
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            above = path.parents[node.level - 1].relative_to(PACKAGE.parent) if node.level else ""
            module = ".".join(filter(None, [*Path(above).parts, node.module]))
            imports += [f"{module}.{alias.name}" for alias in node.names]
    return digest(ast.dump(tree)), imports


def _is_prose(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


@cache
def _source_file(name: str) -> Path | None:
    top, *parts = name.split(".")
    if top not in ("skyfold", "scripts"):
        return None
    base = (PACKAGE if top == "skyfold" else PROJECT / top).joinpath(*parts)
    # A lazy package names what it exports in its stub.
    candidates = (base.with_name(base.name + ".py"), base / "__init__.pyi", base / "__init__.py")
    return next((path for path in candidates if path.is_file()), None)


@cache
def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None
