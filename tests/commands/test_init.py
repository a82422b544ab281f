import json
import re

import pytest
import yaml
from projects import ROOT
from typer.testing import CliRunner

from skyfold.cli.app import app
from skyfold.config.loading import load_config
from skyfold.config.schema import Config


@pytest.mark.parametrize("layout", ["ioai", "nasa", "satellite", "aicup", "plots", "table"])
def test_the_printed_config_is_valid_also_with_its_examples_switched_on(layout):
    text = CliRunner().invoke(app, ["init", layout]).output
    for form in (text, re.sub(r"(?m)^(    )# (\w+: )", r"\1\2", text)):
        [task] = load_config(yaml.safe_load(form)).tasks.values()
        assert task.layout == layout
    assert task.variants


def test_the_schema_for_editors_is_that_of_the_config():
    stored = json.loads((ROOT / "config" / "schema.json").read_text())
    assert stored == Config.model_json_schema(), "run `make schema`"
