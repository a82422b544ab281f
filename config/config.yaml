# The demo, which runs when a config has no tasks of its own. All of its data is simulated.
tasks:
  demo_storms:
    layout: ioai
    simulate: true
  demo_birds:
    layout: aicup
    simulate: true
    folds: 6
    finer_folds: 3
    models:
      catboost: {trees: 60, rate: 0.15, balance: 0.5}
      xgboost: {trees: 40, rate: 0.15, balance: 0.5}
