"""Settings, recipes, their checks and plug-ins. Nothing here imports a numerical library."""
