"""The scikit-learn estimators, against the libraries that they wrap at the same settings."""

from functools import partial
from pathlib import Path

from catboost import CatBoostRegressor
from lightgbm import LGBMRegressor
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits
from xgboost import XGBRegressor

from benchmarks.harness import seconds, show
from benchmarks.speed_cases import table_rows
from skyfold.learn import Regressor

SETTINGS = {"trees": 100, "penalty": 1, "min_leaf": 20, "landmarks": 500}
_SHARES = {"subsample": 0.8, "colsample_bytree": 0.5, "max_bin": 63, "learning_rate": 0.05}

LIBRARIES = {
    "ridge": make_pipeline(StandardScaler(), Ridge()),
    "kernel": make_pipeline(StandardScaler(), Nystroem(n_components=500), Ridge()),
    "extra_trees": ExtraTreesRegressor(100, min_samples_leaf=20, max_features=0.5),
    "lightgbm": LGBMRegressor(num_leaves=15, subsample_freq=1, n_jobs=1, verbose=-1, **_SHARES),
    "xgboost": XGBRegressor(max_depth=4, min_child_weight=20, n_jobs=1, **_SHARES),
    "catboost": CatBoostRegressor(
        100, depth=4, border_count=63, rsm=0.5, thread_count=1, allow_writing_files=False, verbose=0
    ),
}


def estimators(_: Path) -> None:
    for size in (1000, 50_000):
        rows = table_rows(size)
        x, y = rows.filter(like="x"), rows["y"]
        for kind, theirs in LIBRARIES.items():
            ours = Regressor(kind, SETTINGS).fit(x[:100], y[:100])
            for method, arguments in {"fit": (x, y), "predict": (x,)}.items():
                with threadpool_limits(1):
                    took, least = (
                        seconds(partial(getattr(each, method), *arguments), 2)
                        for each in (ours, theirs)
                    )
                show(f"{kind}, {method} {size:,} rows", took, "the library", least)
