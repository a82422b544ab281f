"""Where the public data sets are served, and which tables list which images."""

from dataclasses import dataclass

# A fixed commit keeps the listing and the files in step, and the layout as we know it.
_IOAI_COMMIT = "138b2684645e59db487472cfbdfb83d08e16b4ad"
_IOAI_FOLDER = "Finals/Practical%202/Data"


@dataclass(frozen=True)
class Split:
    """The tables of one part of a public data set."""

    name: str
    listing: str
    image: str
    """The path of an image, with `{}` for its id."""
    companions: tuple[str, ...] = ()
    """Further tables with a row per image."""


@dataclass(frozen=True)
class PublicData:
    """Where a public data set is served, and what it holds."""

    address: str
    splits: tuple[Split, ...]
    optional: str
    """The table without which the data is still of use."""
    credit: str
    git_tree: str | None = None


DATASETS = {
    "ioai": PublicData(
        f"https://raw.githubusercontent.com/ioaiph/2026/{_IOAI_COMMIT}/{_IOAI_FOLDER}",
        (
            Split("training", "train.csv", "Atlantic_Finals_Dataset/Beryl/{}"),
            Split(
                "test", "test.csv", "Atlantic_Finals_Dataset/Milton/{}", ("sample_submission.csv",)
            ),
        ),
        "sample_submission.csv",
        "IOAI Philippines 2026 National Finals; MIT License, for educational use with attribution",
        f"https://api.github.com/repos/ioaiph/2026/git/trees/{_IOAI_COMMIT}:{_IOAI_FOLDER}"
        "?recursive=1",
    ),
    "nasa": PublicData(
        "https://data.source.coop/nasa/tropical-storm-competition",
        (
            Split(
                "training",
                "training_set_features.csv",
                "train/{}.jpg",
                ("training_set_labels.csv",),
            ),
            Split("test", "test_set_features.csv", "test/{}.jpg", ("test_set_labels.csv",)),
        ),
        "test_set_labels.csv",
        "Maskey et al., Tropical Cyclone Wind Estimation Competition Dataset v1.0, "
        "doi:10.34911/rdnt.xs53up; CC BY 4.0",
    ),
}
