from .cloud_area import cloud_area_features as cloud_area_features
from .coldness import coldness_map as coldness_map
from .coldness import reference_palette as reference_palette
from .dvorak import dvorak_features as dvorak_features
from .frames import Camera as Camera
from .scale import category as category
