from skyfold.workflow.runner import run
from skyfold.workflow.stages.read_weather import read_weather

run(read_weather)
