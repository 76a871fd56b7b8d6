"""The package as a user gets it: built, installed and run far from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_the_whole_package_and_plays(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
        archive.extractall(tmp_path / "site")
    files = [path for path in ROOT.glob("spite/**/*") if path.is_file() and path.suffix != ".pyc"]
    assert packed == {path.relative_to(ROOT).as_posix() for path in files}
    assert "spite/py.typed" in packed

    def python(*words):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output([sys.executable, *words], cwd=tmp_path, env=environment, text=True)

    assert Path(python("-c", "import spite; print(spite.__file__)").strip()).is_relative_to(tmp_path)
    result = json.loads(python("-m", "spite", "tournament", "greedy", "random", "--games", "100", "--json"))
    assert result["pairings"][0]["win_rate"] > 0.9
