# For a table whose target is a number: a line and two kinds of trees, which err differently.
features: [columns, weather, flock]
models:
  constant: {blend: false}
  ridge: {}
  extra_trees: {min_leaf: 2}
  lightgbm: {trend: 10, trees: 300, rate: 0.03, min_leaf: 10}
blend: grid
finer_folds: 5
