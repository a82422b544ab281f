"""Where the Snakefile and its folders are: inside a wheel, or at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
PROJECT = PACKAGE / "_project" if (PACKAGE / "_project").is_dir() else PACKAGE.parents[1]

SNAKEFILE = str(PROJECT / "Snakefile")
"""For `module` and `include` in a Snakefile of your own."""

SHIPPED = {"cyclone": PACKAGE / "shipped" / "cyclone"}
"""The models that come with the package."""

MODEL_FILES = ("model.json", "members", "weather.parquet", "earlier.parquet", "probe", "policy")
"""What a saved model consists of. Anything else in its folder is the user's."""
