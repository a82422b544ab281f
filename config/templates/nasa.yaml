# Save as config.yaml, then: skyfold run --configfile config.yaml
tasks:
  storms:                  # any name; its outputs go to results/storms/
    layout: nasa
    # training_set_features.csv, training_set_labels.csv, optionally test_set_features.csv, and
    # grey frames in any folders below. `skyfold fetch nasa data --storms 20` downloads some.
    data: data
