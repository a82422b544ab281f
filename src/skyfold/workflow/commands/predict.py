"""`skyfold predict`."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from skyfold.errors import InputError


def predict(
    model: Annotated[Path, typer.Argument(help="A saved model, such as results/storms/model.")],
    inputs: Annotated[list[Path], typer.Argument(help="Images, folders of images, or tables.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .csv or .parquet file.")],
    knmi: Annotated[list[Path] | None, typer.Option(help="KNMI weather for the new rows.")] = None,
    open_meteo: Annotated[list[Path] | None, typer.Option(help="Or Open-Meteo's.")] = None,
) -> None:
    """Apply a saved model to new images, tracks or rows."""
    from skyfold.tables.writer import write_csv
    from skyfold.workflow.files import atomic
    from skyfold.workflow.model import Model

    if output.suffix.lower() not in (".csv", ".parquet") or (
        output.exists() and not output.is_file()
    ):
        raise InputError(f"{output}: name a .csv or .parquet file to write")
    if output.resolve() in map(Path.resolve, inputs):
        raise InputError(f"{output}: is one of the inputs; name another file to write")
    if output.exists() and output.stat().st_size and not _holds_predictions(output):
        raise InputError(f"{output}: holds other data than predictions; name another file to write")
    weather = {"knmi": knmi or (), "open_meteo": open_meteo or ()}
    _import_boosters(model)
    predictions = Model(model).predict(*inputs, progress=sys.stderr.isatty(), **weather)
    with atomic(output) as draft:
        if output.suffix.lower() == ".parquet":
            predictions.to_parquet(draft)
        else:
            write_csv(predictions, draft)
    count, unusual = len(predictions), predictions.iloc[:, -2].sum()
    print(f"Wrote {count} row(s) to {output}; {unusual} unlike the training data.")
    for note in predictions.attrs["notes"]:
        print(note)


def _holds_predictions(path: Path) -> bool:
    from skyfold.tables import iter_table

    try:
        return bool(next(iter_table(path, ["unusual", "unusual_features"], 1)))
    except InputError:
        return False


def _import_boosters(model: Path) -> None:
    """Given the chance they import scikit-learn, which takes a second and predicting never uses."""
    for library in ("lightgbm", "xgboost"):
        if "sklearn" not in sys.modules and any(model.glob(f"members/*/*/{library}.*")):
            sys.modules["sklearn"] = None  # type: ignore[assignment]
            import_module(library)
            del sys.modules["sklearn"]
