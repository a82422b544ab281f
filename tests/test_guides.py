"""The guides for radars and contests, from the user's files to a result."""

import pandas as pd
from projects import ROOT, Project, plant_table
from test_docs import blocks, run_commands
from workflow.test_plots_layout import as_plots

from skyfold.demo.tracks import write_tracks


def following(guide, folder):
    page = ROOT / "docs" / f"guide-{guide}.md"
    (folder / "config.yaml").write_text(blocks(page, "yaml")[0])
    return page, run_commands(Project(folder), page)


def test_the_radar_guide(tmp_path):
    write_tracks(tmp_path / "raw", train=300, test=20, days=2)
    plots = as_plots(tmp_path / "raw" / "train.csv")
    named = plots["Species"].map({"Birds of Prey": "Raptor", "Gulls": "Gull", "Clutter": "Other"})
    (tmp_path / "radar").mkdir()
    plots.assign(Species=named).to_csv(tmp_path / "radar" / "train.csv", index=False)
    as_plots(tmp_path / "raw" / "test.csv").to_csv(tmp_path / "today.csv", index=False)
    (tmp_path / "turbines.csv").write_text("lon,lat\n6.8,53.45\n6.81,53.45\n")

    _, (ran, _) = following("radar", tmp_path)
    assert all(word in ran for word in ("it catches", "to_label.csv", "traffic.csv", "report.html"))
    assert pd.read_csv(tmp_path / "actions.csv")["action"].count() == 20


def test_the_contest_guide(tmp_path):
    table = plant_table(days=3).rename(columns={"plant": "id", "seen": "date"})
    table = table.assign(target=(table["height"] > 20) * 1).drop(columns=["height", "size"])
    table[:160].to_csv(tmp_path / "train.csv", index=False)
    table[160:].drop(columns="target").to_csv(tmp_path / "test.csv", index=False)
    table[160:][["id"]].assign(target=0.5).to_csv(tmp_path / "sample_submission.csv", index=False)

    page, (first, _, compared) = following("contest", tmp_path)
    assert "AUC" in first and "paired 95% interval" in compared
    path = tmp_path / "results" / "contest" / "submission.csv"
    path.unlink()
    (report := path.with_name("report.html")).unlink()
    (tmp_path / "Snakefile").write_text(blocks(page, "snakemake")[0])
    Project(tmp_path).call("snakemake", "--cores", "all")
    submission = pd.read_csv(path)
    assert list(submission) == ["id", "target"] and report.exists()
    assert ((submission["target"] > 0.5) == table["target"][160:].to_numpy()).mean() > 0.8
