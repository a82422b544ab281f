# The four-feature Dvorak ridge. The variants are the other rows of its write-up's table.
features: [dvorak]
models:
  ridge: {}
variants:
  constant 75 kt: {use: [constant], models: {constant: {value: 75}}}
  constant training mean: {use: [constant]}
  cloud areas, extra trees:
    features: [cloud_area]
    use: [extra_trees]
    models: {extra_trees: {trees: 100, min_leaf: 5}}
  cloud areas, ridge: {features: [cloud_area]}
  cloud areas, ridge, 13-frame median: {features: [cloud_area], smooth: 13}
  cloud areas and Dvorak, ridge: {features: [cloud_area, dvorak]}
