# Save as config.yaml, then: skyfold run --configfile config.yaml
tasks:
  birds:                   # any name; its outputs go to results/birds/
    layout: aicup
    data: data             # train.csv and optionally test.csv, with a track in each row
    # site: {lon: 6.80, lat: 53.45}     # the radar, for range-corrected RCS
    # weather: {knmi: [hourly.txt]}     # or open_meteo: [file.csv], or archive: true with a site
