import os
import shutil
import subprocess

import pytest
from projects import ROOT


@pytest.fixture(scope="session")
def require():
    """Skip unless these programs are installed and nothing else is `lacking`. In CI, fail."""

    def check(*programs, lacking=None):
        missing = [program for program in programs if not shutil.which(program)]
        if missing or lacking:
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop(f"needs {', '.join(missing) or lacking}")

    return check


@pytest.fixture(scope="session")
def checkout(require, tmp_path_factory):
    """A repository whose one commit is the working tree, uncommitted edits included."""
    require("git", lacking=None if (ROOT / ".git").exists() else "a git checkout")
    folder = tmp_path_factory.mktemp("checkout")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    settings = ("user.name=test", "user.email=test@example.org", "commit.gpgsign=false")
    git = ["git", *(word for setting in settings for word in ("-c", setting))]
    for command in ("init --quiet", "add .", "commit --quiet --message=Copy"):
        subprocess.run([*git, *command.split()], cwd=folder, check=True)
    return folder
