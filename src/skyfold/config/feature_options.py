"""The settings of the feature sets that have any. They hold for all models of a task."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveFloat, field_validator

from skyfold.settings import Settings

WEIGHTS_FILE = "model.safetensors"

Side = Annotated[int, Field(ge=32, le=1024)]


class Pixels(Settings):
    """How frames are cut and scaled for a network."""

    side: Side = 64
    crop: Annotated[int, Field(ge=32, le=456)] = 146
    """The side of the square that is cut from the middle of the map, in its 4 km pixels."""


class Structure(Settings):
    """Settings of the feature set `structure`."""

    trust_middle: bool = False
    """Whether the middle of each frame is a best-track position, which features may lean on."""


class History(Settings):
    """Settings of the feature set `history`."""

    hours: Annotated[list[PositiveFloat], Field(min_length=1)] = Field(default=[4, 20])
    """The half-lives of the fading means."""
    hindsight: bool = False
    """Whether later frames count too."""


class EarlierPixels(Settings):
    """How many hours before a frame the further frames are taken."""

    hours: Annotated[list[PositiveFloat], Field(min_length=1)] = Field(default=[3, 6, 12])


class ResNet(Settings):
    """The weights and the input size of the pretrained network."""

    weights: str = "timm/resnet18.a1_in1k"
    """A name on the Hugging Face hub, or a folder."""
    side: Side = 224

    @field_validator("weights")
    @classmethod
    def _locate(cls, weights: str) -> str:
        """A saved model is used from other working folders, so a folder's path is made absolute."""
        if not Path(weights).is_dir():
            return weights
        if not Path(weights, WEIGHTS_FILE).is_file():
            raise ValueError(f"the folder {weights} has no {WEIGHTS_FILE}")
        return str(Path(weights).absolute())


class FeatureOptions(Settings):
    """The settings of each feature set that has any."""

    structure: Structure = Structure()
    history: History = History()
    pixels: Pixels = Pixels()
    earlier_pixels: EarlierPixels = EarlierPixels()
    resnet18: ResNet = ResNet()
