features: [columns, trajectory]
models:
  constant: {blend: false}
  ridge: {balance: 0.5, scale: quantile}
  extra_trees: {balance: 0.5, min_leaf: 2, column_share: 0.2, trees: 100}
  lightgbm: {balance: 0.5, trees: 60, rate: 0.1, column_share: 0.2}
blend: geometric
final_calibration: temperature
