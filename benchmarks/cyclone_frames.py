"""CPU time per frame on one core, as ratios to the plain SciPy version of the published method.

    OMP_NUM_THREADS=1 python -m benchmarks.cyclone_frames [FRAME ...]

Frames are colour-enhanced images, timed as quality-90 JPEG copies. The default is simulated ones.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks import cyclone_baseline as baseline
from skyfold import cyclone
from skyfold.demo.storms import write_storms

ROUNDS = 7
FRAMES_PER_ROUND = 8


def compare(frames: list[Path]) -> None:
    cube = baseline.colour_cube(frames[0])
    camera = cyclone.Camera(colour=True, palette=cyclone.reference_palette(frames[0]))
    methods: dict[str, Callable[[Path], object]] = {
        "plain SciPy": lambda path: baseline.four_features(baseline.read_coldness(path, cube)),
        "published": lambda path: cyclone.dvorak_features(cyclone.coldness_map(path, camera)),
        "default": lambda path: cyclone.structure_features(cyclone.kelvin_map(path, camera)),
    }
    batch = frames * max(1, FRAMES_PER_ROUND // len(frames))
    seconds: dict[str, list[float]] = {name: [] for name in methods}
    # Taking turns spreads the machine's noise evenly; the median drops the building of tables.
    for _ in range(ROUNDS):
        for name, method in methods.items():
            start = time.process_time()
            for path in batch:
                method(path)
            seconds[name].append((time.process_time() - start) / len(batch))
    for name, times in seconds.items():
        ratio = median(seconds["plain SciPy"]) / median(times)
        print(f"{name:12} {1000 * median(times):6.1f} ms a frame {ratio:5.1f}x")


def main(originals: list[str]) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for number, original in enumerate(originals):
            Image.open(original).convert("RGB").save(folder / f"{number}.jpg", quality=90)
        if not originals:
            print("Simulated frames")
            write_storms(folder, frames_per_storm=FRAMES_PER_ROUND // 2)
        compare(sorted(folder.rglob("*.jpg")))


if __name__ == "__main__":
    main(sys.argv[1:])
