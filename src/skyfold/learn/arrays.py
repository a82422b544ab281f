"""Names for the shapes that pass between the learning steps."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
"""Predictions are always (rows, outputs): one column per class, or one for a number."""

State = dict[str, Any]
"""What a small fitted step has learned, in values that JSON holds."""
