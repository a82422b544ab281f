"""From raw sky observations to predictions whose score holds on new data."""
