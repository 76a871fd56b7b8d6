import pytest
from table.sitting import sitting


@pytest.fixture
def ada(tmp_path):
    """A person at a table whose data folder is ``tmp_path``."""
    with sitting(tmp_path) as person:
        yield person
