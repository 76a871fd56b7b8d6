"""The notebooks run, show what was saved in them, bear out their own words, and keep to the public API."""

import html
import json
import re
import runpy
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)

# What the outputs must show for the words around them to be true.
CLAIMS = {
    "1-compare-agents": [r"lookahead is stronger than lookahead:block=0"],
    "2-write-an-agent": [r"legal moves ok in 10 games same seed, same moves ok in 10 games"],
    "3-tune-levels": [r"easy 13 \S+ 0.80 0\.(7[5-9]|8[0-4])", r"medium 20 \S+ 0.45 0\.4"],
    "4-what-the-rules-change": [r"skipbo 6 12000"],
    "5-rate-and-mend-an-agent": [r"mistakes a game missed_play", r"planner is stronger than eager"],
}
_VARYING = re.compile(r"[\d.]+ [nµm]?s\b|runs/\d{8}-\d{6}|(?<=<Figure size )\d+x\d+")  # Times and sizes.


def code_cells(notebook):
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def pictures_in(notebook):
    return sum(
        "image/png" in output.get("data", {}) for cell in code_cells(notebook) for output in cell["outputs"]
    )


def words_in(notebook):
    """For each cell, what a reader sees of its output, apart from what pictures show."""
    return [" ".join(map(_words, cell["outputs"])) for cell in code_cells(notebook)]


def _words(output):
    data = output.get("data", {"text/plain": output.get("text")})
    tagged = "".join(data.get("text/html", ""))
    text = html.unescape(re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", tagged)) or "".join(data["text/plain"])
    return _VARYING.sub("", " ".join(text.split()))


@pytest.mark.parametrize("name", CLAIMS)
def test_a_notebook_shows_what_it_claims(name):
    shown = " ".join(words_in(json.loads((FOLDER / f"{name}.ipynb").read_text(encoding="utf-8"))))
    assert [claim for claim in CLAIMS[name] if not re.search(claim, shown)] == []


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
def test_a_notebook_runs_and_shows_what_was_saved(path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    executed = runpy.run_path(str(FOLDER / "refresh.py"))["executed"]
    today, saved = executed(path), json.loads(path.read_text(encoding="utf-8"))
    assert words_in(today) == words_in(saved), "if the change is meant, run notebooks/refresh.py"
    assert pictures_in(today) == pictures_in(saved)
