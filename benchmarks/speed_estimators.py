"""The scikit-learn estimators, against the libraries that they wrap at the same settings."""

import warnings
from functools import partial
from itertools import product
from pathlib import Path

from catboost import CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier, XGBRegressor

from benchmarks.harness import seconds, show
from benchmarks.speed_cases import table_rows
from skyfold.learn import Classifier, Regressor

SETTINGS = {"trees": 100, "penalty": 1, "min_leaf": 20, "landmarks": 500}
_BOOSTING = {"subsample": 0.8, "max_bin": 63, "learning_rate": 0.05, "n_estimators": 100}


def libraries(classify: bool) -> dict[str, object]:
    linear = partial(LogisticRegression, max_iter=500) if classify else Ridge
    forest, lightgbm, xgboost, catboost = (
        (ExtraTreesClassifier, LGBMClassifier, XGBClassifier, CatBoostClassifier)
        if classify
        else (ExtraTreesRegressor, LGBMRegressor, XGBRegressor, CatBoostRegressor)
    )
    shared = {"colsample_bytree": 0.5, "n_jobs": 1, **_BOOSTING}
    quiet = {"thread_count": 1, "allow_writing_files": False, "verbose": 0}
    return {
        "ridge": make_pipeline(StandardScaler(), linear()),
        "kernel": make_pipeline(StandardScaler(), Nystroem(n_components=500), linear()),
        "extra_trees": forest(100, min_samples_leaf=20, max_features=0.5),
        "lightgbm": lightgbm(num_leaves=15, subsample_freq=1, verbose=-1, **shared),
        "xgboost": xgboost(max_depth=4, min_child_weight=20, **shared),
        "catboost": catboost(depth=4, rsm=0.5, bootstrap_type="Bernoulli", **_BOOSTING, **quiet),
    }


def estimators(_: Path) -> None:
    warnings.filterwarnings("ignore", "this .* estimator does not use")
    for size, estimator in product((1000, 30_000), (Regressor, Classifier)):
        rows, classify = table_rows(size), estimator is Classifier
        x, y = rows.filter(like="x"), rows["kind"].cat.codes if classify else rows["y"]
        for kind, theirs in libraries(classify).items():
            ours = estimator(kind, SETTINGS).fit(x[:100], y[:100])
            for method, arguments in {"fit": (x, y), "predict": (x,)}.items():
                with threadpool_limits(1):
                    took, least = (
                        seconds(partial(getattr(each, method), *arguments), 2)
                        for each in (ours, theirs)
                    )
                what = f"{kind} {estimator.__name__}.{method}, {size:,} rows"
                show(what, took, "the library", least)
