import needs
import pytest
from javascript.exports import LEVELS, exported


@pytest.fixture(scope="session")
def export(tmp_path_factory):
    needs.node()
    return exported(LEVELS, tmp_path_factory.mktemp("export"))
