"""Digital Typhoon's tracks: a plain table, but with the JMA's ten-minute winds."""

import pandas as pd

from skyfold.tables import Table


def is_digital_typhoon(table: Table, fixes: pd.DataFrame) -> bool:
    """Whether it has a pressure, and storms numbered like 200717, the 17th of their own year."""
    if not table.has("pressure") or not fixes["storm"].str.fullmatch(r"\d{4}[0-4]\d").all():
        return False
    years = pd.to_datetime(fixes["time"], unit="s").dt.year
    return bool((years - fixes["storm"].str[:4].astype(int)).abs().median() <= 1)
