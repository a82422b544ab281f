"""Digital Typhoon's tracks: a plain table, but with the JMA's ten-minute winds."""

import pandas as pd

from skyfold.tables import Table

# A spreadsheet may save 200717 as 200,717 or 200717.0.
_NUMBER = r"^(\d{3})\W?(\d{3})(?:[.,]0+)?$"


def typhoon_numbers(table: Table, fixes: pd.DataFrame) -> pd.Series | None:
    """The storms, if the table has a pressure and numbers them like 200717, the 17th of 2007."""
    if not table.has("pressure"):
        return None
    storms = fixes["storm"].str.replace(_NUMBER, r"\1\2", regex=True)
    seasons = storms.str.extract(r"^(\d{4})[0-4]\d$")[0].astype(float)
    years = pd.to_datetime(fixes["time"], unit="s").dt.year
    return storms if ((years - seasons).abs() <= 1).mean() > 0.5 else None
