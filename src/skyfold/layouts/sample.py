"""Following a `sample_submission.csv` in the order of its rows and columns."""

import pandas as pd

from skyfold.layouts.labels import spelling_key
from skyfold.layouts.staging import Dataset, Staging, find_table, unique_ids
from skyfold.tables import normalise


def follow_sample(dataset: Dataset, staging: Staging) -> None:
    """Set the submission's headers, and stage its order of rows."""
    description = dataset.description
    ours = [description.id, *description.outputs]
    description.headers = [[name, name] for name in ours]
    test = dataset.splits.get("test")
    if not test or not (path := find_table(test.file.parent, "sample_submission")):
        return

    sample = staging.read(path, [description.id])
    names = {spelling_key(name): name for name in ours}
    names |= {
        normalise(name): name for name in (description.id, description.target) if name in ours
    }
    headers = [
        [names.get(spelling_key(header)) or names.get(normalise(header), header), header]
        for header in sample.columns
    ]
    listed = {name for name, _ in headers}
    # A class that only the sample knows keeps its column, at zero.
    if listed == set(ours) or (description.classes and listed > set(ours)):
        description.headers = headers
    else:
        dataset.notes.append(f"{path.name} has other columns than this task, so they are not used.")

    wanted, ids = unique_ids(sample, description.id), test.rows["id"]
    order = pd.concat([wanted[wanted.isin(ids)], ids[~ids.isin(wanted)]], ignore_index=True)
    absent, added = (~wanted.isin(ids)).sum(), (~ids.isin(wanted)).sum()
    if absent or added:
        dataset.notes.append(
            f"{path.name} does not match {test.file.name}: {absent} of its ids have no test row "
            f"and are not in the submission; {added} test rows that it lacks come last."
        )
    staging.write("order", order.to_frame("id"))
