"""From a config and an inventory to jobs. Nothing here imports a numerical library."""
