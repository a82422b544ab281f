"""The base of every group of settings: frozen, and strict about unknown keys."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from skyfold.errors import InputError


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few names, for a message."""
    return ", ".join(names[:most]) + ", ..." * (len(names) > most)


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not known, and point to the nearest name that is."""
    choices = {str(choice).lower(): str(choice) for choice in known}
    nearest = [choices[match] for match in get_close_matches(name.lower(), choices, 1)]
    listed = some(list(choices.values()), 20)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {listed}"
    return f"unknown {what} '{name}'; {hint}"


class Settings(BaseModel):
    """A group of settings that refuses unknown keys."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        coerce_numbers_to_str=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _suggest_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields and key not in cls.keys_for(values):
                raise ValueError(unknown("key", str(key), cls.keys_for(values)))
        return values

    @classmethod
    def keys_for(cls, values: dict[str, Any]) -> list[str]:
        """The keys that make sense beside these values."""
        return list(cls.model_fields)


def explain(error: ValidationError, *place: str) -> InputError:
    """The first fault that validation found, as one line that starts with its dotted key."""
    fault = error.errors()[0]
    key = ".".join([*place, *map(str, fault["loc"])])
    cause = fault["msg"].removeprefix("Value error, ")
    if fault["type"] not in ("value_error", "missing"):
        cause += f", not {fault['input']!r}"
    if fault["type"] == "string_type" and isinstance(fault["input"], bool):
        cause += "; put yes, no, on and off in quotes"
    if fault["type"] == "list_type" and isinstance(fault["input"], str):
        cause += f"; write [{fault['input']}]"
    return InputError(f"config: {key}: {cause}" if key else f"config: {cause}")
