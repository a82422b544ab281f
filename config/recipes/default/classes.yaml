# For bird tracks, and for any table whose target is a class. Two smooth models see a row's own
# features and two its flock context; all weigh the classes equally, and `prior` then restores
# their frequencies.
features: [columns, flight, wind, flock]
models: &models
  constant: {blend: false}
  ridge: &ridge {features: &own [columns, flight, wind], penalty: 200, balance: 1}
  kernel: &kernel {features: *own, gamma: 0.25, penalty: 1, landmarks: 500, balance: 1, most_rows: 30000}
  flock_kernel:
    kind: kernel
    features: [flock]
    gamma: 0.25
    penalty: 1
    landmarks: 500
    most_rows: 30000
    balance: 1
    lone_share: 0.3
  flock_lightgbm:
    kind: lightgbm
    features: [flock]
    trees: 60
    rate: 0.08
    leaves: 6
    min_leaf: 30
    bins: 31
    column_share: 0.1
    penalty: 30
    balance: 1
    lone_share: 0.3
blend: geometric
consensus: true
final_calibration: prior
adapt: true
when:
  # Weather tends to give the day away, so tracks get only what the wind does to their flight. A
  # table has no such features, and gets the weather that it asks for as it is.
  columns:
    features: [columns, weather, flock]
    models:
      <<: *models
      ridge: {<<: *ridge, features: &joined [columns, weather]}
      kernel: {<<: *kernel, features: *joined}
  no_neighbours:
    features: [columns, flight, weather, wind]
    models:
      constant: {blend: false}
      ridge: {balance: 0.5}
      kernel: {gamma: 0.25, penalty: 0.3, landmarks: 500, balance: 0.5, most_rows: 30000}
      extra_trees: {trees: 100, min_leaf: 2, column_share: 0.3, balance: 0.5, most_rows: 20000}
      lightgbm: {trees: 100, rate: 0.08, min_leaf: 10, penalty: 3, balance: 0.5}
    consensus: false
    adapt: false
    finer_folds: 5
