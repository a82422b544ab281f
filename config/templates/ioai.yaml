# Save as config.yaml, then: skyfold run --configfile config.yaml
tasks:
  storms:                  # any name; its outputs go to results/storms/
    layout: ioai
    # train.csv (Filename,WindSpeed), optionally test.csv (Filename), and colour-enhanced frames
    # in any folders below. `skyfold fetch ioai data` downloads such a folder.
    data: data
