"""Write docs/features.md from the phrases beside the feature functions."""

from pathlib import Path

from skyfold.config.feature_sets import FEATURE_SETS
from skyfold.config.phrases import phrases_of

PAGE = Path(__file__).resolve().parents[1] / "docs" / "features.md"
_OPENING = """# Features

The columns of each built-in set, in the words that the report and the explanations use. Your own
columns and a plug-in's features keep their names. [Cyclones](cyclones.md) and
[birds](birds.md) give the methods.

In a name, `{of}` stands for another feature, and other braces for a number or a word. So
`chill_52_80km_past4h` is "Mean coldness of cloud, 52 to 80 km out: mean of recent frames
(half-life 4 h)".
Variation is a standard deviation, a share runs from 0 to 1, and `log` is the natural logarithm.

`python tools/write_features_page.py` writes this page from `PHRASES` in each set's module.
"""
_INHERITED = {"{unit}": "that of {of}", "{difference}": "that of {of}"}


def page() -> str:
    """The text of the page."""
    lines = [_OPENING]
    for name in FEATURE_SETS:
        if phrases := phrases_of(name):
            lines += [f"## {name}\n", "| column | meaning | unit |", "|---|---|---|"]
            for column, (words, unit) in phrases.items():
                lines.append(f"| `{column}` | {words} | {_INHERITED.get(unit, unit)} |")
            lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
