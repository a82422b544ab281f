"""Class names as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import pandas as pd

from skyfold.tables import Table
from skyfold.tables.cells import MARKERS

_BLANKS = set(MARKERS) - {"none"}
"""`None` may well be the class of what is no bird."""


def spelling_key(name: str) -> str:
    """Letter case and spacing do not tell classes apart. Signs do: `A-` is not `A`."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace("\u2010", "-")
    if not folded.isascii():
        folded = "".join(each for each in folded if unicodedata.category(each) != "Cf")
    return re.sub(r"[\s_]+|(?<=[^\W\d])-(?=[^\W\d])", "", folded)


def in_order(classes: Iterable[str]) -> list[str]:
    """Sorted. Of two, the positive one comes last: the higher number, or `Yes` after `no`."""
    names = sorted(classes)
    if len(names) != 2:
        return names
    are_numbers = pd.to_numeric(pd.Series(names), errors="coerce").notna().all()
    return sorted(names, key=float) if are_numbers else sorted(names, key=str.casefold)


def respell(labels: pd.Series, known: Sequence[str] = ()) -> pd.Series:
    """One spelling per class: the known one, or else the most frequent."""
    counts = labels.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    chosen: dict[str, str] = {}
    for name in [*known, *counts.index]:
        chosen.setdefault(spelling_key(name), name)
    return labels.map({name: chosen[spelling_key(name)] for name in counts.index}).astype("str")


def names_or_blanks(table: Table, column: str) -> pd.Series:
    """A column of birds' classes or sizes, in which `NA` and its like are blanks."""
    text = table.text(column, blank_ok=True)
    markers = [word for word in text.dropna().unique() if word.lower() in _BLANKS]
    return text.mask(text.isin(markers)) if markers else text


def groups_of(table: Table, column: str, labels: pd.Series) -> pd.Series:
    """The groups of training rows. Only a row without a label may have none."""
    groups = table.text(column, blank_ok=True)
    table.refuse(groups.isna() & labels.notna(), lambda _: f"'{column}' is blank")
    return groups


def merged_spellings(labels: pd.Series) -> list[str]:
    """A note on the spellings that are read as another, if any."""
    pairs = dict(zip(labels, respell(labels), strict=True))
    merged = [f"'{typed}' as '{read}'" for typed, read in sorted(pairs.items()) if typed != read]
    return [f"Class names are read {', '.join(merged)}."] if merged else []
