# Trees and kernels err in opposite ways beyond the strongest training storm. Three of the four
# correct a ridge on a few measures of the eye and the inner rings, which carries the estimate there.
features: [structure, history]
models:
  constant: &constant {blend: false, most_rows: 15000}
  lightgbm: &trees
    kind: lightgbm
    <<: &common
      trend: 1000
      # No texture is among them: a line through those would read fading cloud as a strong storm.
      trend_columns: [eye_power*, eye_score*, closed_ring_chill*]
      lone_share: 0.15
      # Frames half an hour apart are near copies, so thinning many costs little and bounds memory.
      most_rows: 15000
    trees: 300
    rate: 0.06
    leaves: 3
    min_leaf: 40
    bins: 15
    row_share: 0.3
    column_share: 0.1
  lightgbm_root: {<<: *trees, transform: sqrt, leaves: 6, rate: 0.04}
  kernel: &kernel {<<: *common, gamma: 0.3, penalty: 0.3, landmarks: 600}
  kernel_ranks: {<<: *kernel, kind: kernel, scale: quantile, trend: null, trend_columns: null}
# New storms look stronger than they are. One that looks like a hurricane is believed.
youth: {start: 30, overruled: [55, 65], hours: 48}
finer_folds: 3
when:
  single_frames:
    youth: null
    models:
      constant: *constant
      lightgbm: {<<: *trees, transform: sqrt, rate: 0.08, bins: 31, column_share: 0.2, lone_share: 0}
      kernel: {gamma: 0.1, penalty: 1, landmarks: 600, transform: sqrt, most_rows: 15000}
  # Validation by day would choose whatever best remembers this storm, so nothing is chosen.
  one_storm:
    features: [structure]
    youth: null
    models:
      constant: *constant
      ridge: {transform: sqrt, penalty: 1000}
    note: >-
      There is one training storm, so the model is a fixed, strongly constrained one, and its
      score does not measure transfer to another storm.
