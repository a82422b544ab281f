rule fetch_weather:
    """Open-Meteo's archive for one site and period. An answer is data, so it is asked for once."""
    output:
        answer=update("<task>/archive/{request}.json"),
    params:
        url=lambda w, input: TASKS.config.tasks[w.task].weather.archive_url,
    log:
        "<task>/logs/fetch_weather/{request}.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/fetch_weather.py"


rule read_weather:
    """Weather files to one hourly table."""
    input:
        checked=data_checked,
        knmi=lambda w: task(w).weather.copies("knmi"),
        open_meteo=lambda w: task(w).weather.copies("open_meteo"),
        archive=lambda w: task(w).weather.archive(w.period),
    output:
        hours="<task>/weather/{period}.parquet",
    params:
        data=lambda w: task(w).weather.hashes(),
        code=fingerprint("read_weather"),
        originals=lambda w, input: task(w).originals(),
    log:
        "<task>/logs/read_weather/{period}.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/read_weather.py"
