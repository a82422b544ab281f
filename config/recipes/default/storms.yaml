# Shallow trees, the same on top of a ridge so that they extrapolate, and a smooth kernel model.
features: [structure, history]
models:
  constant: &constant {blend: false, most_rows: 15000}
  lightgbm: &trees
    kind: lightgbm
    transform: sqrt
    trees: 300
    rate: 0.08
    leaves: 3
    min_leaf: 40
    bins: 31
    row_share: 0.3
    column_share: 0.1
    lone_share: 0.15
    # Frames half an hour apart are near copies, so thinning many costs little and bounds memory.
    most_rows: 15000
  trend: {<<: *trees, trend: 60000, rate: 0.06, bins: 15}
  kernel: {gamma: 0.3, penalty: 0.3, landmarks: 600, most_rows: 15000, lone_share: 0.15}
finer_folds: 3
when:
  single_frames:
    models:
      constant: *constant
      trend: {<<: *trees, trend: 10000, column_share: 0.2, lone_share: 0}
      kernel: {gamma: 0.1, penalty: 1, landmarks: 600, most_rows: 15000, transform: sqrt}
  # Validation by day would choose whatever best remembers this storm, so nothing is chosen.
  one_storm:
    features: [structure]
    models:
      constant: *constant
      ridge: {transform: sqrt, penalty: 1000}
    note: >-
      There is one training storm, so the model is a fixed, strongly constrained one, and its
      score does not measure transfer to another storm.
