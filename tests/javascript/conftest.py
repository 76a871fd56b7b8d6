import needs
import pytest
from javascript.exports import CORNERS, LEVELS, exported


@pytest.fixture(scope="session")
def export(tmp_path_factory):
    needs.node()
    return exported(LEVELS, tmp_path_factory.mktemp("export"))


@pytest.fixture(scope="session")
def compact(tmp_path_factory):
    needs.node()
    return exported(CORNERS, tmp_path_factory.mktemp("compact"), dial="compact")


@pytest.fixture(scope="session")
def skilled(tmp_path_factory):
    """It has the large network, and does not play naturally."""
    needs.node()
    return exported(CORNERS, tmp_path_factory.mktemp("skilled"), dial="skilled")
