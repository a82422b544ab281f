"""`skyfold predict`."""

import sys
from functools import partial
from itertools import permutations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skyfold.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def predict(
    model: Annotated[Path, typer.Argument(help="cyclone, or a saved model's folder.")],
    inputs: Annotated[
        list[Path], typer.Argument(help="Images, satellite files, folders or tables.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .csv or .parquet file.")],
    report: Annotated[Path | None, typer.Option(help="A .html page to draw them on.")] = None,
    tracks: Annotated[
        list[Path] | None, typer.Option("--track", help="A track, or a folder of them.")
    ] = None,
    extrapolate: Annotated[bool, typer.Option(help="Accept values far from training's.")] = False,
    knmi: Annotated[list[Path] | None, typer.Option(help="KNMI weather for the new rows.")] = None,
    open_meteo: Annotated[list[Path] | None, typer.Option(help="Or Open-Meteo's.")] = None,
    plugin: Annotated[list[Path] | None, typer.Option(help="A plug-in that it needs.")] = None,
) -> None:
    """Apply a saved model to new images, tracks or rows."""
    from skyfold.model.predict import Model
    from skyfold.model.submission import detail_header

    track = tracks[0] if tracks else None
    if tracks and len(tracks) > 1:
        raise InputError("--track is given twice; put the tracks in a folder, and give that")
    if output.suffix.lower() not in (".csv", ".parquet") or (
        output.exists() and not output.is_file()
    ):
        raise InputError(f"{output}: name a .csv or .parquet file to write")
    if output.resolve() in map(Path.resolve, [*inputs, *filter(None, [track])]):
        raise InputError(f"{output}: is one of the inputs; name another file to write")
    if output.exists() and output.stat().st_size and not _holds_predictions(output):
        raise InputError(f"{output}: holds other data than predictions; name another file to write")
    if report:
        from skyfold.model.new_page import check_page

        check_page(report, [*inputs, track, *(knmi or ()), *(open_meteo or ())])
        if any(a.resolve() in b.resolve().parents for a, b in permutations((report, output))):
            raise InputError(f"{report} and {output}: one would be the other's folder")
    loaded = Model(model, plugin or ())
    loaded.predict(
        *inputs,
        knmi=knmi or (),
        open_meteo=open_meteo or (),
        progress=sys.stderr.isatty(),
        track=track,
        extrapolate=extrapolate,
        report=report,
        save=partial(_write, output, detail_header("unusual", loaded.description)),
    )
    if report:
        print(f"Drew them in {report}.")


def _write(output: Path, unusual: str, predictions: "pd.DataFrame") -> None:
    from skyfold.files import atomic
    from skyfold.tables.writer import write_csv

    with atomic(output) as draft:
        if output.suffix.lower() == ".parquet":
            predictions.attrs.pop("policy", None)  # it names a file of this machine
            predictions.to_parquet(draft)
        else:
            write_csv(predictions, draft)
    count, unlike = len(predictions), predictions[unusual].sum()
    print(f"Wrote {count} row(s) to {output}; {unlike} unlike the training data.")
    for note in predictions.attrs["notes"]:
        print(note)


def _holds_predictions(path: Path) -> bool:
    from skyfold.tables import iter_table

    try:
        return bool(next(iter_table(path, ["unusual", "unusual_features"], 1)))
    except InputError:
        return False
