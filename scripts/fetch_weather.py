from skyfold.workflow.runner import run
from skyfold.workflow.stages.fetch_weather import fetch_weather

run(fetch_weather)
