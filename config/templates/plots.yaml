# Save as config.yaml, then: skyfold run --configfile config.yaml
tasks:
  birds:                   # any name; its outputs go to results/birds/
    layout: plots
    data: data             # train.csv and optionally test.csv, with a radar plot in each row
    names:                 # your own headers, on the right
      track: track
      time: time           # UTC, unless it gives a zone
      lon: lon             # WGS 84 degrees
      lat: lat
      altitude: altitude   # metres
      label: label         # may be blank
      # rcs: rcs           # dB; like group, size and airspeed, it is optional
    # pause: 60            # an id that returns after more seconds than this is a new track
    # site: {lon: 6.80, lat: 53.45}     # the radar, for range-corrected RCS
    # weather: {knmi: [hourly.txt]}     # or open_meteo: [file.csv], or archive: true with a site
