"""The wind that a bird flies through."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from skyfold.context import Context
from skyfold.radar.segments import Floats
from skyfold.radar.weather_columns import KNMI_PREFIX
from skyfold.radar.weather_features import weather_of_rows

MEASURED_AT = 10.0
SHEAR_EXPONENT = 0.143


class Wind(NamedTuple):
    """The wind that tracks fly in."""

    speed: Floats
    """Metres per second."""
    source: Floats
    """The compass bearing that it blows from."""

    def at(self, altitude: Floats) -> "Wind":
        """By the power law, from the height of the measurement upwards."""
        gain = (np.maximum(altitude, MEASURED_AT) / MEASURED_AT) ** SHEAR_EXPONENT
        return Wind(self.speed * gain, self.source)

    def components(self, heading: Floats) -> tuple[Floats, Floats]:
        """The tailwind and the unsigned crosswind of a flight towards a compass bearing."""
        angle = np.where(self.speed == 0, 0, np.radians(self.source - heading))
        return -self.speed * np.cos(angle), self.speed * np.abs(np.sin(angle))


def surface_wind(context: Context) -> Wind:
    """Open-Meteo's wind for each row, or KNMI's where that has none."""
    weather = weather_of_rows(context)
    speed, source, knmi_speed, knmi_source = (
        weather.get(prefix + name, pd.Series(np.nan, weather.index)).to_numpy(np.float64)
        for prefix in ("", KNMI_PREFIX)
        for name in ("wind_speed", "wind_direction")
    )
    use_knmi = np.isnan(speed + source) & ~np.isnan(knmi_speed)
    return Wind(np.where(use_knmi, knmi_speed, speed), np.where(use_knmi, knmi_source, source))
