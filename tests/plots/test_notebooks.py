"""The notebooks run, show plots, and keep to the public API."""

import json
import re
import runpy
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def pictures_in(notebook):
    return sum(
        "image/png" in output.get("data", {}) for cell in code_cells(notebook) for output in cell["outputs"]
    )


def test_the_notebooks_are_found():
    assert len(NOTEBOOKS) >= 4


@every_notebook
def test_a_notebook_is_saved_as_run_from_top_to_bottom(path):
    notebook = json.loads(path.read_text(encoding="utf-8"))
    cells = code_cells(notebook)
    assert [cell["execution_count"] for cell in cells] == list(range(1, len(cells) + 1))
    assert pictures_in(notebook)
    assert not [output for cell in cells for output in cell["outputs"] if output.get("name") == "stderr"]
    assert not re.search(r"\._[a-z]", "".join(line for cell in cells for line in cell["source"]))


@pytest.mark.slow
@every_notebook
def test_a_notebook_runs_and_draws_what_was_saved(path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    executed = runpy.run_path(str(FOLDER / "refresh.py"))["executed"]
    assert pictures_in(executed(path)) == pictures_in(json.loads(path.read_text(encoding="utf-8")))
