"""Winds as one-minute knots."""

TEN_MINUTE_RATIO = 0.88
"""A ten-minute wind over the one-minute wind: the traditional ratio, which HURSAT-B1 also uses."""

MOST_KNOTS = 200
"""The strongest wind in a best track is 185 kt."""

NOT_KNOTS = "cannot be in knots; divide km/h by 1.852 or mph by 1.151, and leave unknown ones blank"
