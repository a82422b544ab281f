# The AlexNets in the paper's form and at its size, for a GPU. The paper states no number of steps.
features: [pixels]
feature_options:
  pixels: {side: 366, crop: 261}
models:
  constant: {blend: false}
  global:
    kind: alexnet
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
    steps: 10000
    <<: &training {batch: 128, learning_rate: 0.001, rotations: 1}
  distributed: {<<: *training, kind: alexnet_experts, gate: global, steps: 3000, blend: false}
folds: 3
schemes: [storm]
