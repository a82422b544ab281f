"""Whether the real birds are judged well in any batch, with a model that has not seen their day.

The batches are a day beside a second site, a day thinned to one class, and a day with coarse times.

python -m benchmarks.accuracy_batches
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.harness import BIRDS, Run
from skyfold import Model
from skyfold.learn.metrics import headline_score

TIME, LABEL = "timestamp_start_radar_utc", "bird_group"
LEAST_TRACKS = 10
DEGREES_OF_165_KM = 1.484


def top(model: Model, *batches: pd.DataFrame) -> pd.Series:
    """The most likely class of each track of the first batch."""
    unlabelled = (batch.drop(columns=LABEL) for batch in batches)
    # A second site's positions are far outside those of training.
    found = model.predict(*unlabelled, extrapolate=True)["most_likely"]
    return pd.Series(found.to_numpy()[: len(batches[0])], batches[0].index)


def lone_top(model: Model, day: pd.DataFrame) -> pd.Series:
    """The same, with each track on a day of its own."""
    table, _ = model.features(day.assign(**{TIME: day[TIME] + days_apart(len(day))}))
    classes = np.array(model.description.classes)
    return pd.Series(classes[model.outputs(table).argmax(axis=1)], day.index)


def days_apart(count: int) -> pd.TimedeltaIndex:
    """Shifts that leave no two tracks in one scene."""
    return pd.to_timedelta(np.arange(count) * 2, unit="D")


def changes(model: Model, day: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """Whether each track's top class changes with what else is in the batch."""
    clock = others[TIME] - others[TIME].dt.floor("D")
    site = others.assign(lat_mean=others["lat_mean"] + DEGREES_OF_165_KM)
    site[TIME] = day[TIME].min().floor("D") + clock
    usual, dates = top(model, day), others.assign(**{TIME: others[TIME].dt.floor("D")})
    found = {
        "beside a second site": top(model, day, site) != usual,
        "beside a file of dates": top(model, day, dates) != usual,
    }
    return pd.DataFrame(found)


def coarse(model: Model, day: pd.DataFrame) -> Iterator[dict[str, object]]:
    """How tracks fare with their times cut."""
    for step in ("s", "min", "h", "D"):
        batch = day.assign(**{TIME: day[TIME].dt.floor(step)})
        found, table = model.predict(batch), model.features(batch)[0]
        yield {
            "times cut to": step,
            "tracks": len(day),
            "with context": table.filter(like="flock_").any(axis=1).sum(),
            "with a note": len(day) * any("flock" in note for note in found.attrs["notes"]),
            "right": (found["most_likely"].to_numpy() == day[LABEL]).sum(),
        }


def thinned(model: Model, day: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Whether each track is recognised alone, and in batches that one class fills."""
    lone = lone_top(model, day) == day[LABEL]
    for name, own in day.groupby(LABEL):
        if len(own) >= LEAST_TRACKS:
            rest = day.drop(own.index).sample(frac=1, random_state=0)[: round(len(own) / 9)]
            batch = pd.concat([own, rest])
            right = {"90%": top(model, batch) == batch[LABEL], "100%": top(model, own) == name}
            kind = batch[LABEL].where(batch[LABEL] == name, "(the other 10%)")
            yield pd.DataFrame({"class": kind, "alone": lone[batch.index], **right})


def main(folder: Path) -> None:
    """Train without each day in turn, and print the three comparisons."""
    tracks = pd.read_parquet(BIRDS["train"])
    changed, predicted = [], []
    cut: list[dict[str, object]] = []
    recalled: list[pd.DataFrame] = []
    for date, day in tracks.groupby(tracks[TIME].dt.date):
        run = Run(folder / str(date), {**BIRDS, "train": "train.parquet", "schemes": ["day"]})
        others = tracks.drop(day.index)
        others.to_parquet(run.folder / "train.parquet")
        run.skyfold("ensemble")
        model = Model(run.results / "model")
        changed.append(changes(model, day, others))
        cut += coarse(model, day)
        recalled += thinned(model, day)
        predicted.append(model.predict(day)[model.description.classes].set_axis(day.index))

    whole = pd.concat(predicted).loc[tracks.index]
    y = whole.columns.get_indexer(tracks[LABEL])
    print(f"Whole days: macro mAP {headline_score(y, whole.to_numpy(), 'map'):.3f}")
    print(f"\nTop classes that change, of {len(tracks)}:\n{pd.concat(changed).sum().to_string()}")
    print(f"\n{pd.DataFrame(cut).groupby('times cut to', sort=False).sum()}")
    by_class = pd.concat(recalled).astype({"100%": float}).groupby("class")
    print(f"\nRecall:\n{by_class.mean().round(3).assign(tracks=by_class.size())}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
