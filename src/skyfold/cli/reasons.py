"""Snakemake's reasons for running jobs, in plain words."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from skyfold.workflow.stages import STAGE_OF_RULE

_MOST_SHOWN, _LONGEST_VALUE = 4, 30
_PHRASES = {
    "Forced execution": "it is forced",
    "Missing output files": "its output is missing",
    "Updated input files": "a file that it reads is newer",
    "Input files updated by another job": "what it reads is made again",
    "Set of input files has changed": "it reads other files",
    "Code has changed": "its script is newer",
}
_CODE = ("module ", "library ", "function ", "plug-in ", "page's ")


def explain_jobs(jobs: list[dict[str, Any]]) -> Iterator[str]:
    """A line for each rule and reason, from the log records of a dry run."""
    alike = defaultdict(list)
    for job in jobs:
        name = "/".join(value for key, value in job["wildcards"].items() if key != "task")
        alike[job["rule_name"], _reason(job["reason"])].append(name)
    order = list(STAGE_OF_RULE)
    for rule, reason in sorted(
        alike, key=lambda key: order.index(key[0]) if key[0] in order else 0
    ):
        names = sorted(alike[rule, reason])
        count = f"{len(names)} jobs: " if len(names) > 1 else ""
        which = f" ({count}{_listed(names)})" if names[0] else ""
        stage = STAGE_OF_RULE.get(rule, "features")
        yield f"{stage}: {rule.replace('_', ' ')}{which}, because {reason}"


def _reason(said: str) -> str:
    if found := re.search(r"Params have changed.*? before: (.*) now: (.*) ", said):
        before, now = map(_params, found.groups())
        changed = [key for key in now | before if before.get(key) != now.get(key)]
        changes = [_change(key, before.get(key), now.get(key)) for key in changed]
        return _listed(changes) or "its settings changed"
    return next((phrase for start, phrase in _PHRASES.items() if start in said), said)


def _params(text: str) -> dict[str, Any]:
    """Snakemake lists the values that differ. Those that are mappings name their own parts."""
    try:
        values = ast.literal_eval(f"[{text}]")
    except (SyntaxError, ValueError):
        return {}
    return {k: v for value in values if isinstance(value, dict) for k, v in _flattened(value)}


def _flattened(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, dict) and value:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _change(key: str, before: Any, now: Any) -> str:
    is_hash = any(re.search(r"[0-9a-f]{32}", str(value)) for value in (before, now))
    subject = f"the {key}" if is_hash or key.startswith(_CODE) else f"the setting {key}"
    if key.startswith(_CODE) and None in (before, now):
        return f"{subject} {'is new' if now else 'is no longer used'}"
    if is_hash or max(len(str(before)), len(str(now))) > _LONGEST_VALUE:
        return f"{subject} changed"
    return f"{subject} changed from {before} to {now}"


def _listed(items: list[str]) -> str:
    hidden = len(items) - _MOST_SHOWN
    return ", ".join(items[:_MOST_SHOWN]) + (f" and {hidden} more" if hidden > 0 else "")
