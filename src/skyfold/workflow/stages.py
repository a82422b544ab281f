"""The stages that users name, as groups of rules."""

from typing import NamedTuple


class Stage(NamedTuple):
    """`--force` reruns a stage's rules, and the report draws what it follows."""

    rules: str
    follows: str = ""


STAGES = {
    "check": Stage("check_data"),
    "maps": Stage("decode_frames locate_tracks", "check"),
    "features": Stage(
        "measure_frames measure_tracks locate_rows gather_shards read_weather add_context "
        "join_features",
        "check maps",
    ),
    "folds": Stage("assign_folds", "check"),
    "oof": Stage("fit_model", "features folds"),
    "calibrate": Stage("fit_calibrators", "oof"),
    "ensemble": Stage(
        "blend_models publish_model score_model compare_variants rank_unlabelled", "calibrate"
    ),
    "submit": Stage("write_submission", "ensemble"),
    "explain": Stage("explain_rows", "ensemble"),
    "curtail": Stage("measure_exposure fit_policy decide_curtailment", "ensemble submit"),
    "traffic": Stage("count_traffic", "ensemble submit"),
    "label": Stage("label_tracks", "check"),
    "report": Stage("write_manifest write_report", "ensemble submit"),
}

STAGE_OF_RULE = {rule: name for name, stage in STAGES.items() for rule in stage.rules.split()}
