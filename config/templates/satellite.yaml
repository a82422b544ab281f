# Save as config.yaml, then: skyfold run --configfile config.yaml
tasks:
  storms:                  # any name; its outputs go to results/storms/
    layout: satellite
    data: data             # HURSAT, Digital Typhoon, gridded or raw files, in any folders below
    track: track.csv       # HURDAT2, a b-deck, IBTrACS, or storm,time,lat,lon,wind
    # test: new            # a folder of other storms' files
    # hindsight: true      # also use later frames, for a reanalysis
