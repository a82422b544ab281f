"""Time every feature, through each way in, beside its baseline or floor.

    python -m benchmarks.speed [SECTION ...]

All data is simulated, except in `examples`, `colour_frames` and `networks`. Run it on an otherwise
idle machine.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import speed_commands, speed_frames, speed_plots, speed_tracks
from benchmarks.harness import REAL_DATA, ROOT
from benchmarks.speed_cases import CASES
from benchmarks.speed_estimators import estimators
from benchmarks.speed_fetch import fetch
from benchmarks.speed_stages import time_case


def on_one_core(module: str, *arguments: Path) -> None:
    command = ["env", "OMP_NUM_THREADS=1", sys.executable, "-m", f"benchmarks.{module}", *arguments]
    subprocess.run(command, cwd=ROOT, check=True)


SECTIONS = {
    "examples": speed_commands.examples,
    "demo": speed_commands.demo,
    **{name: partial(time_case, case) for name, case in CASES.items()},
    "estimators": estimators,
    "fetch": fetch,
    "colour_frames": lambda _: on_one_core("cyclone_frames", *REAL_DATA.glob("rammb/*.gif")),
    "networks": lambda _: on_one_core("nets_throughput"),
    "published_frames": speed_frames.cold_published,
    "many_frames": speed_frames.growth,
    "tracks": speed_tracks.to_features,
    "plots": speed_plots.to_features,
    "million_tracks": speed_tracks.million,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        print(f"\n{name}", flush=True)
        with TemporaryDirectory() as scratch:
            SECTIONS[name](Path(scratch))
