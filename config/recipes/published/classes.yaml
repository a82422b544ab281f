# The bird-radar write-up as shipped: two stages, three boosters, five seeds, rank averaging.
features: [columns, calendar, base, trajectory, weather, interactions]
two_stage:
  threshold: 0.8
  gate: &lightgbm
    kind: lightgbm
    trees: 2500
    rate: 0.03
    leaves: 63
    bins: 254
    column_share: 0.8
    balance: 1
models:
  lightgbm:
    <<: *lightgbm
    seeds: &seeds [0, 1, 2, 3, 4]
    resample: adasyn
    augment: &weak {copies: 2, classes: [Cormorants, Waders, Geese]}
  catboost: &deep
    trees: 2500
    rate: 0.03
    depth: 8
    bins: 254
    column_share: 0.8
    balance: 1
    seeds: *seeds
  xgboost:
    <<: *deep
    resample: adasyn
    augment: *weak
calibration: per_class
blend: rank
