"""Which paths a rule can name. The hashes in its params cover the others."""

import re
import time
from pathlib import Path


def is_nameable(path: str) -> bool:
    """Snakemake reads `{a}` as a wildcard and `<a>` as a variable, and has no escape for them."""
    return not re.search(r"[{}]|<\w+>", path)


def can_be_input(path: str) -> bool:
    """It also fails a job whose input is dated in the future, as an unpacked file may be."""
    in_future = Path(path).exists() and Path(path).stat().st_mtime > time.time()
    return is_nameable(path) and not in_future
