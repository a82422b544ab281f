import pytest

from skyfold.tables import read_table


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Write text or bytes to a new file."""

    def save(content, name="table.csv"):
        path = tmp_path_factory.mktemp("tables") / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def column(saved):
    """A table whose column `x` holds these cells."""

    def build(*cells, delimiter=","):
        rows = "".join(f'row{delimiter}"{cell}"\n' for cell in cells)
        return read_table(saved(f"id{delimiter}x\n{rows}"), ["x"])

    return build
