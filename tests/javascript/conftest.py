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
def graded(tmp_path_factory):
    needs.node()
    return exported(CORNERS, tmp_path_factory.mktemp("graded"), dial="graded")
