"""What the config must know of the scheme `forward`, without a numerical library."""

WARM_UP_FOLDS = 2
"""Under `forward`, the halves of the first days. They predict each other, and are never scored."""
