# The models beside this file were trained with it, on simulated data.
tasks:
  plants:
    layout: table
    train: train.csv
    id: plant
    target: height
    time: seen
    ignore: [size]
    schemes: [day]
    folds: 2
    use: [constant, ridge, kernel, extra_trees, lightgbm, catboost, xgboost]
    every_model: {trees: 3, depth: 2, landmarks: 10}
    blend: mean
  storms:
    layout: nasa
    data: storms
    schemes: [storm]
    use: [lightgbm]
    every_model: {trees: 3, min_leaf: 2}
  birds:
    layout: aicup
    data: birds
    schemes: [day]
    use: [ridge, flock_lightgbm]
    every_model: {trees: 1}
