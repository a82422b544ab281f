"""`skyfold predict`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from skyfold.errors import InputError


def predict(
    model: Annotated[Path, typer.Argument(help="cyclone, or a saved model's folder.")],
    inputs: Annotated[
        list[Path], typer.Argument(help="Images, satellite files, folders or tables.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .csv or .parquet file.")],
    report: Annotated[Path | None, typer.Option(help="A .html page to draw them on.")] = None,
    track: Annotated[Path | None, typer.Option(help="A track that says where storms are.")] = None,
    extrapolate: Annotated[bool, typer.Option(help="Accept values far from training's.")] = False,
    knmi: Annotated[list[Path] | None, typer.Option(help="KNMI weather for the new rows.")] = None,
    open_meteo: Annotated[list[Path] | None, typer.Option(help="Or Open-Meteo's.")] = None,
    plugin: Annotated[list[Path] | None, typer.Option(help="A plug-in that it needs.")] = None,
) -> None:
    """Apply a saved model to new images, tracks or rows."""
    from skyfold.files import atomic
    from skyfold.model.predict import Model
    from skyfold.model.submission import detail_header
    from skyfold.tables.writer import write_csv

    if output.suffix.lower() not in (".csv", ".parquet") or (
        output.exists() and not output.is_file()
    ):
        raise InputError(f"{output}: name a .csv or .parquet file to write")
    if output.resolve() in map(Path.resolve, [*inputs, *filter(None, [track])]):
        raise InputError(f"{output}: is one of the inputs; name another file to write")
    if output.exists() and output.stat().st_size and not _holds_predictions(output):
        raise InputError(f"{output}: holds other data than predictions; name another file to write")
    if report:
        from skyfold.model.new_page import DrawingModel, check_page

        check_page(report, [*inputs, track, *(knmi or ()), *(open_meteo or ())])
        if report.resolve() in output.resolve().parents or (
            output.resolve() in report.resolve().parents
        ):
            raise InputError(f"{report} and {output}: one would be the other's folder")
        loaded: Model = (drawing := DrawingModel(model, plugin or ()))
    else:
        loaded = Model(model, plugin or ())
    predictions = loaded.predict(
        *inputs,
        knmi=knmi or (),
        open_meteo=open_meteo or (),
        progress=sys.stderr.isatty(),
        track=track,
        extrapolate=extrapolate,
    )
    with atomic(output) as draft:
        if output.suffix.lower() == ".parquet":
            predictions.attrs.pop("policy", None)  # it names a file of this machine
            predictions.to_parquet(draft)
        else:
            write_csv(predictions, draft)
    count = len(predictions)
    unusual = predictions[detail_header("unusual", loaded.description)].sum()
    print(f"Wrote {count} row(s) to {output}; {unusual} unlike the training data.")
    for note in predictions.attrs["notes"]:
        print(note)
    if report:
        drawing.draw(report, track)
        print(f"Drew them in {report}.")


def _holds_predictions(path: Path) -> bool:
    from skyfold.tables import iter_table

    try:
        return bool(next(iter_table(path, ["unusual", "unusual_features"], 1)))
    except InputError:
        return False
