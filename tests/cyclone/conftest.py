import numpy as np
import pytest
from PIL import Image

from skyfold.demo.clouds import simulate_clouds
from skyfold.demo.drawing import MCIDAS_SCENE, draw_mcidas


@pytest.fixture(params=["2015ep20_4kmirimg_201510222345", "2019al10_4kmirimg_201909182300"])
def real_gif(request, real_data):
    return real_data / "rammb" / f"{request.param}.gif"


@pytest.fixture
def real_jpeg(real_gif, tmp_path):
    path = tmp_path / "real.jpg"
    Image.open(real_gif).convert("RGB").save(path, quality=90)
    return path


@pytest.fixture(scope="session")
def hurricane():
    """Kelvin of a simulated 130 kt storm."""
    return simulate_clouds(130, MCIDAS_SCENE, np.random.default_rng(0))


@pytest.fixture
def frame(hurricane, tmp_path):
    path = tmp_path / "ouragan d'été.png"
    draw_mcidas(hurricane, "SIMULATED").save(path, compress_level=1)
    return path
