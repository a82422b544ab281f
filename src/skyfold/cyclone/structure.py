"""The default features: the storm's structure in polar coordinates about its centre."""

import cv2
import numpy as np

from skyfold.cyclone import polar
from skyfold.cyclone.centre import Fix, fix_centre, fix_near_middle
from skyfold.cyclone.field import SEA_KELVIN, Field, chill_field
from skyfold.cyclone.planes import Plane
from skyfold.cyclone.polar import COLD_CELSIUS, KM, Profiles, Zones, chill_of, unrolled
from skyfold.cyclone.units import KM_PER_PIXEL, NO_DATA

_RADII = 101
"""Out to 400 km, which a map still covers when its middle is 120 km off."""
_FINE = Zones(0, 16, 32, 52, 80, 116, 160, 220, 300, 400)
_MEDIUM = Zones(0, 30, 60, 100, 145, 200, 280, 400)
_BROAD = Zones(0, 52, 116, 220, 400)
_ABOUT_MIDDLE = (
    Zones(0, 16, 32, 52, 80, 116, 160, 220, 300, 400, 520),
    Zones(0, 40, 80, 130, 190, 270, 380, 520),
    Zones(0, 52, 116, 220, 400, 640),
)


def structure_features(kelvin_map: Plane, trust_middle: bool = False) -> dict[str, float]:
    """Eye, closed ring, radial profiles, asymmetry, organisation and banding of one frame.

    With `trust_middle`, the middle of the map is taken for a best-track position.
    """
    chill = chill_field(kelvin_map)
    half = np.asarray(cv2.pyrDown(chill), np.float32)
    blurred = np.asarray(cv2.GaussianBlur(half, (7, 7), 1.1), np.float32)
    if trust_middle:
        return _about_middle(chill, half, blurred)

    fix = fix_centre(chill)
    x, y, _ = fix.centre
    gaps = kelvin_map == NO_DATA
    missing = unrolled(gaps.astype(np.float32), x, y, 1, _RADII) > 0.5 if gaps.any() else gaps
    gradient = (cv2.Sobel(half, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    fields = ((chill, 1.0), (half, 0.5), (blurred, 0.5), (cv2.magnitude(*gradient), 0.5))
    sharp, usual, coarse, steepness = (
        polar.without_gaps(unrolled(np.asarray(field, np.float32), x, y, scale, _RADII), missing)
        for field, scale in fields
    )
    return {
        **_about_centre(fix, (sharp, usual, coarse), (_FINE, _MEDIUM, _BROAD), relative=True),
        **_BROAD.average(polar.roughness(usual, steepness)),
        **polar.shear(usual),
        "centre_doubt_km": fix.doubt * KM_PER_PIXEL,
    }


def _about_centre(
    fix: Fix, fields: tuple[Field, ...], zones: tuple[Zones, ...], relative: bool
) -> dict[str, float]:
    (sharp, usual, coarse), (fine, medium, broad) = fields, zones
    levels = polar.levels(sharp)
    return {
        **_core(fix, sharp, levels),
        **fine.average(levels),
        **broad.average(polar.asymmetry(usual) | polar.cover(usual)),
        **medium.average(polar.organisation(usual, relative)),
        **medium.average(polar.organisation(coarse, relative), "coarse_"),
        **polar.banding(usual),
    }


def _about_middle(chill: Field, half: Field, blurred: Field) -> dict[str, float]:
    fix, (_, medium, broad) = fix_near_middle(chill), _ABOUT_MIDDLE
    (x, y, _), middle_x, middle_y = fix.centre, chill.shape[1] // 2, chill.shape[0] // 2
    fields = unrolled(chill, x, y), unrolled(half, x, y, 0.5), unrolled(blurred, x, y, 0.5)
    middle = unrolled(half, middle_x, middle_y, 0.5)
    return {
        **_about_centre(fix, fields, _ABOUT_MIDDLE, relative=False),
        "middle_offset_km": KM_PER_PIXEL * float(np.hypot(x - middle_x, y - middle_y)),
        **broad.average(polar.levels(middle) | polar.asymmetry(middle), "middle_"),
        **medium.average(polar.organisation(middle), "middle_"),
        **polar.shear(middle, "middle_"),
    }


def _core(fix: Fix, sharp: Field, levels: Profiles) -> dict[str, float]:
    core = slice(0, 38)
    closed = sharp[core].min(axis=1)
    ring = 3 + int(closed[3:].argmax())
    eye = float(sharp[: max(3, int(fix.centre.eye_radius))].min())
    wall = float(levels["chill"][core].max())
    contrast = max(float(closed[ring]) - eye, 0.0)
    features = {
        "eye_score": max(fix.eye_score, 0.0),
        "swirl": fix.swirl,
        "eye_seen": float(fix.centre.eye_radius > 0),
        "eye_radius_km": KM_PER_PIXEL * fix.centre.eye_radius,
        "eye_kelvin": SEA_KELVIN - eye,
        "eye_contrast": contrast,
        "eye_contrast_root": float(np.sqrt(contrast)),
        "eye_power": contrast * max(float(closed[ring]) - 60, 0) / 40,
        "closed_ring_chill": float(closed[ring]),
        "closed_ring_km": float(KM[ring]),
        "wall_chill": wall,
        "wall_km": float(KM[levels["chill"][core].argmax()]),
        "wall_contrast": wall - float(levels["chill"][:2].mean()),
        "wall_steepness": float(np.diff(levels["chill"][core]).max()),
    }
    for celsius in COLD_CELSIUS:
        width = np.count_nonzero(levels["warm_side"] > chill_of(celsius))
        features[f"closed{-celsius}_width_km"] = KM_PER_PIXEL * float(width)
    return features


PHRASES = {
    "eye_score": ("Evidence for an eye", "score"),
    "swirl": ("How well the cloud circles the centre", "score"),
    "eye_seen": ("Whether an eye is seen", "0 or 1"),
    "eye_radius_km": ("Radius of the eye", "km"),
    "eye_kelvin": ("Warmest temperature at the centre", "K"),
    "eye_contrast": ("How much warmer the centre is than the coldest closed ring", "K"),
    "eye_contrast_root": ("Square root of the eye's contrast with the coldest closed ring", "√K"),
    "eye_power": ("The eye's contrast, weighted by how cold its ring is", "score"),
    "closed_ring_chill": ("Coldness of the coldest closed ring", "K below 300 K"),
    "closed_ring_km": ("Radius of the coldest closed ring", "km"),
    "closed{degrees}_width_km": (
        "Width of the nearly closed rings colder than −{degrees} °C",
        "km",
    ),
    "wall_chill": ("Coldness of the ring that is coldest on average", "K below 300 K"),
    "wall_km": ("Radius of the ring that is coldest on average", "km"),
    "wall_contrast": ("How much warmer the centre is than the coldest ring", "K"),
    "wall_steepness": ("Steepest cooling outwards in the core", "K per 4 km"),
    "centre_doubt_km": ("Doubt about where the centre is", "km"),
    "middle_offset_km": ("Distance of the centre from the middle of the map", "km"),
    **polar.PHRASES,
    "coarse_{of}": ("{of}, smoothed over 10 km", "{unit}"),
    "middle_{of}": ("{of}, taking the middle of the map as the centre", "{unit}"),
}
"""Each column in plain words, and its unit."""
