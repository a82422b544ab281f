# The global and the distributed AlexNets, sized for two cores. Unlike the paper's, they also see
# earlier frames and average over rotations; docs/networks.md has the paper's own settings.
features: [pixels, earlier_pixels]
models:
  constant: {blend: false}
  global: {kind: alexnet, seeds: [0, 1, 2, 3, 4], steps: 1500}
  distributed: {kind: alexnet_experts, gate: global, steps: 150, blend: false}
# Every fold trains every network again.
folds: 3
schemes: [storm]
when:
  one_storm:
    schemes: null
    finer_folds: 2
    note: >-
      There is one training storm, so none is left to stop on, and the score does not measure
      transfer to another storm.
