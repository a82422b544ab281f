"""A folder with data and a config, on which tests drive the real commands."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from entry_points import COMMANDS, call_here

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent


@dataclass
class Project:
    folder: Path
    env: dict = field(default_factory=dict)
    own_process: bool = field(default=False, kw_only=True)
    """Start the installed command, as is needed for plug-ins. Jobs always have their own."""

    def configure(self, task, **top):
        """Write a config with one task, called `task`."""
        self.folder.mkdir(parents=True, exist_ok=True)
        text = yaml.safe_dump({**top, "tasks": {"task": task}}, sort_keys=False)
        (self.folder / "config.yaml").write_text(text)
        return self

    def call(self, *command, check=True):
        program, *arguments = map(str, command)
        if program in COMMANDS and not (self.env or self.own_process):
            done = call_here(program, arguments, self.folder)
        else:
            options = {"cwd": self.folder, "env": {**os.environ, **self.env}, "text": True}
            done = subprocess.run([BIN / program, *arguments], capture_output=True, **options)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def run(self, *arguments, check=True):
        return self.call("skyfold", "run", *arguments, "--configfile", "config.yaml", check=check)

    def snakemake(self, *arguments, check=True):
        options = (
            "--snakefile",
            ROOT / "Snakefile",
            "--cores",
            "all",
            "--configfile",
            "config.yaml",
        )
        return self.call("snakemake", *arguments, *options, check=check)

    def refusal(self, *arguments):
        """The one line that a failing run prints."""
        done = self.run(*arguments, check=False)
        assert done.returncode == 1
        assert len(done.stderr.strip().splitlines()) == 1, done.stderr
        return done.stderr.strip()

    def copy(self, folder):
        shutil.copytree(self.folder, folder, symlinks=True)
        return Project(folder, dict(self.env), own_process=self.own_process)

    @property
    def results(self):
        return self.folder / "results" / "task"

    @property
    def metrics(self):
        return json.loads((self.results / "metrics.json").read_text())

    @property
    def submission(self):
        return (self.results / "submission.csv").read_bytes()

    def logs(self):
        """Each job after the check of the data that has run, with when it last did."""
        logs = self.results / "logs"
        return {
            path.relative_to(logs).as_posix().removesuffix(".log"): path.stat().st_ctime_ns
            for path in logs.rglob("*.log")
            if path.stem != "check_data"
        }

    def jobs_run_by(self, action):
        before = self.logs()
        action()
        return {job for job, when in self.logs().items() if before.get(job) != when}


def rules(jobs):
    return {job.partition("/")[0] for job in jobs}


def plant_table(rows=240, days=6, seed=0):
    """A table of nothing in particular, with a class and a number that its features explain."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        random.normal(size=(rows, 3)).round(4), columns=["light", "water", "noise"]
    )
    table.insert(0, "plant", [f"{seed}{row:04}" for row in range(rows)])
    table["soil"] = random.choice(["clay", "sand"], rows)
    minutes = (np.arange(rows) * days // rows + 10 * seed) * 1440 + random.integers(1440, size=rows)
    table["seen"] = pd.Timestamp("2024-05-13") + pd.to_timedelta(minutes, "min")
    growth = 2 * table["light"] - table["water"] + (table["soil"] == "clay")
    table["height"] = (20 + growth + random.normal(0, 0.3, rows)).round(3)
    table["size"] = pd.cut(table["height"], [0, 19, 22, 99], labels=["small", "mid", "tall"])
    return table


def plant_task(folder, target="height", **overrides):
    folder.mkdir(parents=True, exist_ok=True)
    plant_table().to_csv(folder / "train.csv", index=False)
    plant_table(40, 1, seed=1).to_csv(folder / "test.csv", index=False)
    return {
        "layout": "table",
        "train": "train.csv",
        "test": "test.csv",
        "id": "plant",
        "target": target,
        "time": "seen",
        "ignore": ["size" if target == "height" else "height"],
        **overrides,
    }
