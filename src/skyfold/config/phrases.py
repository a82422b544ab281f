"""Features in plain words. Each set's module has `PHRASES`: its columns' words and units.

In a name there, `{of}` stands for another feature, and any other `{part}` for a number or a word.
"""

import re
from collections.abc import Iterable
from functools import cache
from pkgutil import resolve_name
from typing import NamedTuple

from skyfold.config.feature_sets import FEATURE_SETS

_ELSEWHERE = {
    "earlier_pixels": "skyfold.cyclone.pixels:EARLIER_PHRASES",
    "resnet18": "skyfold.cyclone.pixels:RESNET_PHRASES",
}
_PART = r"[a-z]+|[\d.]+(?:e[-+]\d+)?"


class Phrase(NamedTuple):
    """What a feature measures, and in what."""

    words: str
    unit: str = ""


def phrases_of(name: str) -> dict[str, tuple[str, str]]:
    """What a built-in set says of its columns; nothing for any other set."""
    function = FEATURE_SETS[name].function if name in FEATURE_SETS else None
    if not isinstance(function, str) or not function.startswith("skyfold."):
        return {}
    return dict(resolve_name(_ELSEWHERE.get(name, function.partition(":")[0] + ":PHRASES")))


class Glossary:
    """The phrases of a task's feature sets, or of all. Its `own` columns keep their names."""

    def __init__(self, sets: Iterable[str] | None = None, own: Iterable[str] = ()) -> None:
        self._own = set(own)
        if sets is None:
            # Of two sets with one column, the later is the default recipe's.
            names = list(reversed(FEATURE_SETS))
        else:
            known = [name for name in sets if name in FEATURE_SETS]
            # The first set with a column keeps its name, and a foundation's is seen only in part.
            names = [name for name in FEATURE_SETS if name in known]
            names += [base for name in known for base in FEATURE_SETS[name].builds_on]
        # A context wraps the names of other sets, so it is unwrapped first.
        self._sets = sorted(names, key=lambda name: FEATURE_SETS[name].source != "context")

    def __call__(self, feature: str) -> Phrase:
        """A feature's phrase, or else its name."""
        return self._find(feature, self._sets) or Phrase(feature)

    def _find(self, feature: str, sets: list[str]) -> Phrase | None:
        if feature in self._own:
            return None
        for name in sets:
            # A column that gave way to another is called `column (set)`.
            column = feature.removesuffix(f" ({name})")
            for pattern, words, unit in _patterns(name):
                if not (match := pattern.fullmatch(column)):
                    continue
                parts = match.groupdict()
                if "of" in parts:
                    if not (inner := self._inner(parts["of"], name)):
                        continue
                    change = inner.unit and f"difference, {inner.unit}"
                    parts |= {"of": inner.words, "unit": inner.unit, "difference": change}
                # No minus sign before zero degrees.
                return Phrase(words.format(**parts).replace("−0 ", "0 "), unit.format(**parts))
        return None

    def _inner(self, feature: str, name: str) -> Phrase | None:
        if bases := FEATURE_SETS[name].builds_on:
            return self._find(feature, list(bases)) or Phrase(feature)
        return self._find(feature, [name]) or self._find(f"{name}_{feature}", [name])


@cache
def _patterns(name: str) -> list[tuple[re.Pattern[str], str, str]]:
    def group(part: re.Match[str]) -> str:
        return f"(?P<{part[1]}>{'.+' if part[1] == 'of' else _PART})"

    # Whole names come before those with parts.
    entries = sorted(phrases_of(name).items(), key=lambda entry: "{" in entry[0])
    return [
        (re.compile(re.sub(r"{(\w+)}", group, column), re.DOTALL), words, unit)
        for column, (words, unit) in entries
    ]
