"""The input layouts on offer. A new one is a module in `skyfold.layouts` and a line here."""

from typing import NamedTuple


class LayoutEntry(NamedTuple):
    """What the config and the rules must know of a layout, without importing it."""

    layout: str
    """The subclass of `skyfold.layouts.base.Layout`, as `module:name`."""
    needs: str = "data"
    """The keys that a task must give."""
    takes: str = ""
    """Its optional keys."""
    paths: str = "data"
    """Which of those keys name files or folders of raw data."""
    first_table: str | None = None
    """The file to ask other rules for when the `data` folder lacks it; by default the folder."""
    simulator: str | None = None
    """The function that writes a folder of simulated data, as `module:name`."""

    readers: tuple[str, ...] = ()
    """Packages whose modules it imports by name, so that a rule can depend on them."""

    @property
    def keys(self) -> list[str]:
        """All its keys."""
        return [*self.needs.split(), *self.takes.split(), *["simulate"] * bool(self.simulator)]


_IN, _DEMO = "skyfold.layouts.", "skyfold.demo."

LAYOUTS = {
    "ioai": LayoutEntry(_IN + "ioai:Ioai", simulator=_DEMO + "storms:write_storms"),
    "nasa": LayoutEntry(_IN + "nasa:Nasa", simulator=_DEMO + "storms:write_grey_storms"),
    "satellite": LayoutEntry(
        _IN + "satellite:Satellite",
        needs="data track",
        takes="test",
        paths="data track test",
        readers=("skyfold.cyclone.satellite.*",),
    ),
    "aicup": LayoutEntry(
        _IN + "aicup:AiCup",
        takes="site weather",
        first_table="train.csv",
        simulator=_DEMO + "tracks:write_tracks",
    ),
    "plots": LayoutEntry(
        _IN + "plots:Plots", takes="names pause site weather", first_table="train.csv"
    ),
    "table": LayoutEntry(
        _IN + "table:OwnTable",
        needs="train id target",
        takes="test target_type time group fold weight position ignore missing site weather",
        paths="train test",
    ),
}
