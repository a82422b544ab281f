"""The profile on a real one-node SLURM, which lives in namespaces of its own."""

import json
import os
import re
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest
from projects import BIN, ROOT, Project, rules
from snakemake.profiles import ProfileConfigFileParser

from skyfold.demo.storms import write_grey_storms

pytestmark = pytest.mark.system

HERE = Path(__file__).parent
PROFILE = ROOT / "config" / "slurm"
UNSHARE = ["unshare", "--net", "--mount", "--uts", "--pid", "--mount-proc", "--kill-child"]
PROGRAMS = ("slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare", "nsenter")
HEAVY = {
    "decode_frames",
    "measure_frames",
    "gather_shards",
    "add_context",
    "fit_model",
    "write_report",
}
FITS = [f"fit_model/ridge/seed0-part{part}" for part in range(3)]


@dataclass
class Submitted:
    job: str
    state: str
    megabytes: int
    minutes: int


@dataclass
class OnCluster(Project):
    cluster: int = 0

    def call(self, *command, check=True):
        enter = [shutil.which("nsenter"), f"--target={self.cluster}", "--net", "--mount", "--uts"]
        enter += [f"--pid=/proc/{self.cluster}/ns/pid_for_children"]
        # A run that never learns of its jobs' end would wait for ever.
        enter += ["timeout", "--kill-after=10", "900", "env", f"--chdir={self.folder}"]
        enter += ["SLURM_CONF=/etc/slurm/slurm.conf"]
        return super().call(*enter, BIN / command[0], *command[1:], check=check)

    def submitted(self):
        """All that SLURM has been given from this folder, in order."""
        options = ("--states=all", "--noheader", "--sort=i", "--format=%Z|%k|%T|%m|%l")
        # SLURM's comment joins the wildcards with `_`, and the name of a log with `/` or `-`.
        logged = {re.sub("[/-]", "_", job): job for job in self.logs()}
        jobs = []
        for line in self.call(shutil.which("squeue"), *options).stdout.splitlines():
            folder, comment, state, memory, limit = line.split("|")
            if folder == str(self.folder):
                name = comment.removeprefix("rule_").replace("_wildcards_task", "")
                megabytes = float(memory[:-1]) * {"M": 1, "G": 1024}[memory[-1]]
                minutes = sum(int(n) * 60**i for i, n in enumerate(limit.split(":")[-2::-1]))
                job = logged.get(re.sub("[/-]", "_", name), name)
                jobs.append(Submitted(job, state, round(megabytes), minutes))
        return jobs


def configure(project, **ridge):
    task = {"layout": "nasa", "data": "data", "folds": 2, "schemes": ["storm"]}
    return project.configure({**task, "use": ["ridge"], "models": {"ridge": ridge}}, job_seconds=0)


def with_storms(project):
    write_grey_storms(project.folder / "data", storms=2, frames_per_storm=6)
    return configure(project)


def with_faults(faults):
    path = os.pathsep.join(filter(None, [str(HERE / "faults"), os.environ.get("PYTHONPATH")]))
    return {"PYTHONPATH": path, "FAULTS": json.dumps(faults)}


@pytest.fixture(scope="module")
def cluster(require, tmp_path_factory):
    """The id of the process whose namespaces hold SLURM."""
    require(*PROGRAMS)
    allowed = subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0
    require(lacking=None if allowed else "root, with the right to make namespaces")
    log = tmp_path_factory.mktemp("slurm") / "daemons.log"
    command = [*UNSHARE, "bash", HERE / "slurm" / "start.sh"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors, **pipes) as holder:
        assert holder.stdout.readline() == b"ready\n", log.read_text()
        yield holder.pid


@pytest.fixture(scope="module")
def finished(cluster, tmp_path_factory):
    """A whole run on the cluster, in which two jobs were killed."""
    env = with_faults({FITS[0]: "kill_process", FITS[1]: "kill_allocation"})
    folder = tmp_path_factory.mktemp("cluster") / "tempête 1"
    project = with_storms(OnCluster(folder, env, cluster))
    project.run("--profile", "slurm")
    return project


def test_the_submission_equals_a_local_one(finished, tmp_path):
    local = with_storms(Project(tmp_path, own_process=True))
    local.run()
    assert finished.submission == local.submission


def test_heavy_rules_fan_out_and_cheap_ones_stay_local(finished):
    submitted = {each.job for each in finished.submitted()}
    assert submitted == {job for job in finished.logs() if rules([job]) <= HEAVY}
    cheap = {"join_features", "assign_folds", "blend_models", "write_submission"}
    assert rules(finished.logs()) >= HEAVY | cheap
    assert (finished.results / "logs" / "check_data.log").exists()
    counts = Counter(job.partition("/")[0] for job in submitted)
    assert counts["decode_frames"] == counts["measure_frames"] > 1
    assert submitted >= set(FITS)


@pytest.mark.parametrize("job", FITS[:2], ids=["process", "allocation"])
def test_a_killed_job_is_retried_with_twice_the_memory_and_time(finished, job):
    first, second = (each for each in finished.submitted() if each.job == job)
    assert first.state != "COMPLETED"
    assert second == Submitted(job, "COMPLETED", 2 * first.megabytes, 2 * first.minutes)


def test_plain_snakemake_submits_only_what_changed(finished, tmp_path):
    project = OnCluster(finished.copy(tmp_path / "copy").folder, cluster=finished.cluster)
    configure(project, penalty=3).snakemake("submit", "--profile", PROFILE)
    assert sorted(each.job for each in project.submitted()) == FITS
    assert project.submission != finished.submission


def test_a_failure_on_a_node_shows_its_cause(cluster, tmp_path):
    env = with_faults({"decode_frames/kelvin-train-000": "fill_disk"})
    project = with_storms(OnCluster(tmp_path, env, cluster))
    done = project.run("maps", "--profile", "slurm", "--retries", "0", check=False)
    assert done.returncode == 1
    assert "FAILED" in {each.state for each in project.submitted()}
    assert "No space left on device" in done.stderr


@pytest.mark.parametrize(("storage", "command"), [("slurmdbd", "sacct"), ("none", "squeue")])
def test_sacct_is_used_only_with_accounting(tmp_path, monkeypatch, storage, command):
    scontrol = tmp_path / "scontrol"
    scontrol.write_text(f"#!/bin/sh\necho AccountingStorageType = accounting_storage/{storage}\n")
    scontrol.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with (PROFILE / "config.yaml").open() as profile:
        assert ProfileConfigFileParser().parse(profile)["slurm-status-command"] == command
