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
    if description["series"]:
        # It took each frame as it came, with this scale, and its middle for the storm's centre.
        description["grid"] = {"km_per_pixel": 4.0, "side": None, "grey_kelvin": [302.0, 180.0]}
        raw["options"] = raw.get("options", {}) | {"structure": {"trust_middle": True}}
    raw["ensemble"] = raw.pop("head")
    for name in raw["ensemble"].keys() & {"interval", "lone_interval"}:
        raw["ensemble"][name] = _line_as_knots(**raw["ensemble"][name])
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


def _line_as_knots(slope: float, offset: float, least: float, reach: float) -> dict[str, Any]:
    """An interval's reach followed a line, down to a floor."""
    far = [sign * 10.0**power for sign in (-1, 1) for power in range(-12, 19, 3)]
    knots = sorted({*far, (least - offset) / slope if slope else 0.0})
    return {"knots": knots, "reaches": [reach * max(slope * x + offset, least) for x in knots]}
