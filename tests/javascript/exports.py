"""Modules to test, and running JavaScript against them."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import needs
from commands import PATIENCE
from level_files import untuned_document

from spite.agents.levels.file import levels_in
from spite.agents.levels.level import SHIPPED_LEVELS
from spite.export.module import write_module

# The shipped levels, and the corners of the dial.
LEVELS = {
    name: (level.rules, dict(level.params)) for name, level in SHIPPED_LEVELS.items() if name != "beginner"
} | {
    "beginner": ("skipbo", {"skill": 0.0}),
    "sharp beginner": ("traditional", {"skill": 0.05, "sharp": True}),
    "master": ("classic", {"skill": 1.0, "pace": 300}),
}

# Enough to reach every setting of a dial.
CORNERS = {
    "easy": ("classic", {"skill": 0.07}),
    "medium": ("traditional", {"skill": 0.45, "pace": 100}),
    "hard": ("skipbo", {"skill": 1.0, "sharp": True}),
}


@dataclass
class Export:
    document: dict
    module: Path

    @property
    def agents(self):
        return levels_in(self.document)

    def evaluate(self, expression, given=None):
        """The value of JavaScript that may use the exports and ``given``."""
        script = f"""
            import {{ readFileSync }} from "node:fs";
            import * as exported from "./{self.module.name}";
            Object.assign(globalThis, exported);
            const given = JSON.parse(readFileSync(0, "utf8"));
            console.log(JSON.stringify({expression}));"""
        done = run_node("--input-type=module", "-e", script, input=json.dumps(given), cwd=self.module.parent)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        return json.loads(done.stdout)


def exported(levels, folder, weights=None, dial="graded"):
    document = untuned_document(levels, weights, dial)
    return Export(document, write_module(document, folder / "levels.mjs")[0])


def run_node(*words, input="", **options):
    return subprocess.run(
        [needs.node(), *words],
        input=input,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
        **options,
    )
