"""Time every feature, through each way in, beside its baseline or floor.

    python -m benchmarks.speed [SECTION ...]

All data is simulated here, except in `examples`. Run it on an otherwise idle machine.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import speed_commands, speed_frames, speed_tracks

SECTIONS = {
    "published_frames": speed_frames.cold_published,
    "many_frames": speed_frames.growth,
    "tracks": speed_tracks.to_features,
    "million_tracks": speed_tracks.million,
    "demo": speed_commands.demo,
    "table": speed_commands.table,
    "examples": speed_commands.examples,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        print(f"\n{name}", flush=True)
        with TemporaryDirectory() as scratch:
            SECTIONS[name](Path(scratch))
