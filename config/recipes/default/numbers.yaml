# For a table whose target is a number: a line and two kinds of trees, which err differently.
features: [columns, weather, flock]
models:
  constant: {blend: false}
  ridge: {}
  # On a large table boosting wins anyway, and a forest on all of it would take most of the run.
  extra_trees: {trees: 100, min_leaf: 2, most_rows: 20000}
  lightgbm: {trend: 10, trees: 300, rate: 0.03, min_leaf: 10}
blend: grid
finer_folds: 5
