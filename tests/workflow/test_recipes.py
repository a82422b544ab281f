"""How a task's overrides meet a recipe."""

from skyfold.config.description import Description
from skyfold.config.inventory import Inventory
from skyfold.config.recipes import resolve
from skyfold.config.schema import Task


def resolved(**overrides):
    description = Description("aicup", "id", "bird", ["Cormorants", "Waders", "Geese"])
    traits = ["points", "time", "position"]
    inventory = Inventory(description, {}, traits, {"day": 30, "group": 400}, {})
    return resolve("task", Task(layout="aicup", data=".", **overrides), inventory)


def test_the_published_recipe_is_the_one_that_was_shipped():
    found = resolved(recipe="published")
    assert {(m.trees, m.rate, len(m.seeds)) for m in found.main.models.values()} == {
        (2500, 0.03, 5)
    }
    assert (found.main.two_stage.threshold, found.main.two_stage.gate.seeds) == (0.8, [0])
    assert found.schemes == {"day": 10, "group": 10}


def test_a_setting_for_one_model_beats_one_for_all_which_beats_the_recipes():
    found = resolved(
        recipe="published",
        every_model={"trees": 5, "seeds": [0]},
        models={"catboost": {"trees": 7}},
        variants={
            "seeds": {"models": {"lightgbm": {"seeds": [0, 1]}}},
            "more": {"every_model": {"trees": 9}},
        },
    )
    assert [spec.trees for spec in found.main.specs()] == [5, 7, 5, 5]
    assert [len(spec.seeds) for spec in found.variants["seeds"].specs()] == [2, 1, 1, 1]
    assert {spec.trees for spec in found.variants["more"].specs()} == {9}


def test_a_tasks_features_reach_models_that_had_their_own():
    assert {tuple(spec.features) for spec in resolved(features=["base"]).main.specs()} == {
        ("base",)
    }
