"""Precision and recall of labels from simulated cameras, as their errors and the traffic grow."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from skyfold import read_tracks
from skyfold.demo.detections import simulate_detections
from skyfold.demo.tracks import write_tracks
from skyfold.radar.camera_matching import match_detections, track_labels
from skyfold.radar.camera_tolerances import Tolerances

TRACKS, SEEDS = 2400, range(5)
CASES = [
    # Tracks an hour, clock error (s), pointing error (degrees), and other than default tolerances.
    (25, 0.5, 0.5, {}),
    (25, 1, 1, {}),
    (25, 3, 3, {}),
    (25, 3, 3, {"clock_s": 6, "pointing_deg": 6}),
    (400, 0.5, 0.5, {}),
    (400, 1, 1, {}),
    (400, 3, 3, {}),
    (400, 3, 3, {"clock_s": 6, "pointing_deg": 6}),
]


def measure(per_hour: int, clock_s: float, pointing_deg: float, limits: Tolerances) -> pd.Series:
    counts = []
    for seed in SEEDS:
        with TemporaryDirectory() as folder:
            write_tracks(
                Path(folder), train=TRACKS, test=0, days=TRACKS // per_hour // 6, seed=seed
            )
            path = Path(folder, "train.csv")
            tracks, table = read_tracks(path), pd.read_csv(path, dtype="str")
            # The cameras also see birds that the radar has missed.
            table.sample(frac=0.9, random_state=seed).to_csv(path, index=False)
            on_radar = read_tracks(path)
        truth = table.set_index("track_id")["bird_group"]
        seen = simulate_detections(
            tracks, truth, clock_s=clock_s, pointing_deg=pointing_deg, seed=seed
        )
        matched = match_detections(on_radar, seen, limits)
        used, labels = matched[matched["outcome"] == "used"], track_labels(matched)
        counts.append(
            {
                "right": (labels == truth[labels.index]).sum(),
                "labelled": len(labels),
                "possible": on_radar.summary["id"].isin(seen["true_track"]).sum(),
                "right track": (used["track_id"] == used["true_track"]).sum(),
                "used": len(used),
                "ambiguous": (matched["outcome"] == "ambiguous").sum(),
                "detections": len(matched),
            }
        )
    return pd.DataFrame(counts).sum()


def main() -> None:
    print("| tracks/h | errors | tolerances | precision | recall | right track | ambiguous |")
    print("|---" * 7 + "|")
    for per_hour, clock_s, pointing_deg, settings in CASES:
        limits = Tolerances(**settings)
        n = measure(per_hour, clock_s, pointing_deg, limits)
        print(
            f"| {per_hour} | {clock_s:g} s, {pointing_deg:g}° "
            f"| {limits.clock_s:g} s, {limits.pointing_deg:g}° "
            f"| {n['right'] / n['labelled']:.1%} | {n['right'] / n['possible']:.1%} "
            f"| {n['right track'] / n['used']:.1%} | {n['ambiguous'] / n['detections']:.1%} |"
        )


if __name__ == "__main__":
    main()
