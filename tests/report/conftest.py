"""One run and one browser serve all tests of pages."""

import pytest
from projects import Project
from report.browser import open_pages
from report.pages import STORED, TASKS, wind_farm_model, write_tasks

from skyfold.cli.predict import predict


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("report"))
    write_tasks(project.folder)
    project.run()
    return project


@pytest.fixture(scope="session")
def results(project):
    return project.folder / "results"


@pytest.fixture(scope="session")
def predicted(project):
    """A folder with the predictions and the page of each kind of new data."""
    folder = project.folder / "new"
    cases = {
        "new plants": (STORED / "plants" / "model", STORED / "plants" / "input.csv"),
        "new storms": (STORED / "storms" / "model", STORED / "storms" / "input.csv"),
        "new birds": (wind_farm_model(folder), project.folder / "birds" / "train.csv"),
    }
    for name, (model, data) in cases.items():
        predict(model, [data], folder / f"{name}.csv", report=folder / f"{name}.html")
    return folder


@pytest.fixture(scope="session")
def page(results, predicted):
    paths = {task: results / task / "report.html" for task in TASKS}
    return open_pages(paths | {path.stem: path for path in predicted.glob("*.html")}).__getitem__
