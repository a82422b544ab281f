# A ridge on a few measures of the eye and the inner rings carries the estimate beyond the strongest
# training storm, and shallow trees correct it: once in knots and once in their square root, which
# errs the other way at the extremes. A smooth kernel model is the third opinion.
features: [structure, history]
models:
  constant: &constant {blend: false, most_rows: 15000}
  lightgbm: &trees
    kind: lightgbm
    trend: 1000
    trend_columns:
      - eye_power*
      - eye_score*
      - closed_ring_chill*
      - "*ring_texture_80*"
      - "*ring_texture_130*"
      - "*ring_texture_190*"
    trees: 300
    rate: 0.06
    leaves: 3
    min_leaf: 40
    bins: 15
    row_share: 0.3
    column_share: 0.1
    lone_share: 0.15
    # Frames half an hour apart are near copies, so thinning many costs little and bounds memory.
    most_rows: 15000
  lightgbm_root: {<<: *trees, transform: sqrt}
  kernel: {gamma: 0.3, penalty: 0.3, landmarks: 600, lone_share: 0.15, most_rows: 15000}
finer_folds: 3
when:
  single_frames:
    models:
      constant: *constant
      lightgbm: {<<: *trees, transform: sqrt, rate: 0.08, bins: 31, column_share: 0.2, lone_share: 0}
      kernel: {gamma: 0.1, penalty: 1, landmarks: 600, transform: sqrt, most_rows: 15000}
  # Validation by day would choose whatever best remembers this storm, so nothing is chosen.
  one_storm:
    features: [structure]
    models:
      constant: *constant
      ridge: {transform: sqrt, penalty: 1000}
    note: >-
      There is one training storm, so the model is a fixed, strongly constrained one, and its
      score does not measure transfer to another storm.
