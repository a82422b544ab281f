"""`skyfold score`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from skyfold.wording import Metric


def _column(meaning: str, *flags: str) -> object:
    return typer.Option(*flags, metavar="COLUMN", help=meaning, show_default=False)


def score(
    submission: Annotated[
        Path,
        typer.Argument(help="An id, and a number, a label or probabilities.", show_default=False),
    ],
    truth: Annotated[Path, typer.Option(help="A label table, or a storm track or folder of them.")],
    baseline: Annotated[
        Path | None,
        typer.Option(help="Estimates to compare with: storm,time,wind, or a second submission."),
    ] = None,
    metric: Annotated[
        Metric | None, typer.Option(help="The score to put first, and to compare a baseline by.")
    ] = None,
    id_column: Annotated[str | None, _column("The id, in both tables.", "--id")] = None,
    target: Annotated[str | None, _column("The label, in the truth.")] = None,
    time: Annotated[str | None, _column("Times in the truth: intervals resample days.")] = None,
    group: Annotated[str | None, _column("Groups in the truth that are never split.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score a frozen submission against a label table or a best track."""
    from skyfold.cli.scoring.match import Columns
    from skyfold.cli.scoring.scorecard import scorecard, scorecard_lines

    card = scorecard(submission, truth, Columns(id_column, target, time, group), baseline, metric)
    print(json.dumps(card, indent=1) if as_json else "\n".join(scorecard_lines(card)))
