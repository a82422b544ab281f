# Save as config.yaml, then: skyfold run --configfile config.yaml
tasks:
  mine:                    # any name; its outputs go to results/mine/
    layout: table
    train: train.csv       # CSV or Parquet; every column without a role below is a feature
    id: id
    target: target
    # target_type: number  # or class; needed only if the target holds whole numbers
    # test: test.csv
    # time: date           # with this, whole days are held out
    # group: patient       # rows of one group are never split
    # position: {lon: lon, lat: lat}    # with `time`, gives context from neighbours
    # ignore: [comment]    # above all, whatever is known only after the target
