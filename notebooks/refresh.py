"""Run the notebooks and save their outputs: python notebooks/refresh.py [NOTEBOOK...]

It needs the `notebooks` or the `dev` extra.
"""

import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

HERE = Path(__file__).resolve().parent
SECONDS_A_CELL = 600


def executed(path):
    """The notebook after a run in an empty folder, without what differs from one machine to the next."""
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        place = {"metadata": {"path": folder}}
        NotebookClient(notebook, timeout=SECONDS_A_CELL, record_timing=False, resources=place).execute()
    notebook.metadata["language_info"] = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":  # Notices and progress bars go to standard error.
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook


if __name__ == "__main__":
    for path in sys.argv[1:] or sorted(HERE.glob("*.ipynb")):
        print(Path(path).name, flush=True)
        nbformat.write(executed(path), path)
