"""Bringing the `model.json` of an earlier format up to date, as it is read."""

from typing import Any

FORMAT = 2

_SUPPORTS_OF_1 = {
    "history": "history_weight",
    "earlier_pixels": "earlier_hours",
    "flock": "flock_weight",
}


def migrated(raw: dict[str, Any]) -> dict[str, Any]:
    """The same model in the current format."""
    for step in (_from_1,)[raw["format"] - 1 :]:
        raw = step(raw)
    return raw


def _from_1(raw: dict[str, Any]) -> dict[str, Any]:
    description = raw["description"]
    description["series"] = "storm" if description["layout"] in ("ioai", "nasa") else None
    description["colour"] = description["layout"] == "ioai"
    raw["ensemble"] = raw.pop("head")
    own = list(description["columns"]) if "columns" in raw["sets"] else []
    reserved = dict.fromkeys(raw["context"], own)
    if {"dvorak", "structure"} <= set(raw["sets"]):
        reserved["structure"] = ["eye_score"]
    return raw | {
        "format": 2,
        "supports": [_SUPPORTS_OF_1[name] for name in raw["context"] if name in _SUPPORTS_OF_1],
        "reserved": reserved,
        "plugins": [],
    }
