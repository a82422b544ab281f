import pytest
from radar.made_tracks import read_raw

from skyfold.demo.tracks import write_tracks
from skyfold.radar import decode_tracks


@pytest.fixture(scope="session")
def simulated_csv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tracks")
    write_tracks(folder, train=600, test=0, days=2)
    return folder / "train.csv"


@pytest.fixture(scope="session")
def simulated(simulated_csv):
    return decode_tracks(read_raw(simulated_csv))
