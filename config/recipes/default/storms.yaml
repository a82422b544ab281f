features: [structure, history]
models:
  constant: {blend: false}
  ridge: {penalty: 1000}
when:
  one_storm:
    features: [structure]
    models:
      constant: {blend: false}
      ridge: {penalty: 1000}
    note: >-
      There is one training storm, so the model is a fixed, strongly constrained one, and its
      score does not measure transfer to another storm.
