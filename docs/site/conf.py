"""Sphinx's settings for `make docs`. The site has the repository's layout, so the same links work in both."""

import re
import shutil
import sys
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

import spite

sys.path.insert(0, str(Path(__file__).parent))
from reference import api_reference, command_reference, short_signature

NAVIGATION = {
    "Tutorials": "game tutorial-compare tutorial-agent tutorial-levels",
    "How to measure agents": "tournaments analysis experiments plots",
    "How to build an agent": "writing-an-agent toolkit compiled-agents optimize training "
    "reinforcement-learning ../examples/*/README",
    "How to ship a game": "levels browser deals table ../examples/README",
    "Reference": "glossary commands api rules agents bot-protocol statistics formats porting "
    "../spite/export/player/*/README limits",
    "The project": "../results/* performance architecture ../agents/README ../experiments/README",
}

project = html_title = "Spite and Malice"
release = spite.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]
root_doc = "README"
include_patterns = [
    "README.md",
    "docs/*.md",
    "results/*.md",
    "[ae]*/README.md",
    "examples/*/README.md",
    "spite/**/README.md",
]
exclude_patterns = [".*", "build", "runs"]
myst_heading_anchors = 3

default_role = "code"
autodoc_member_order = "groupwise"
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"
maximum_signature_line_length = 90

html_theme = "furo"
html_copy_source = html_show_copyright = False


def _navigation() -> str:
    trees = []
    for caption, pages in NAVIGATION.items():
        entries = "\n".join(f"docs/{page}" for page in pages.split())
        trees.append(f"```{{toctree}}\n:hidden:\n:glob:\n:caption: {caption}\n\n{entries}\n```")
    return "\n\n".join(trees)


_GENERATED = {"docs/commands": command_reference, "docs/api": api_reference}


def _add_generated(app: Sphinx, page: str, source: list[str]) -> None:
    if page in _GENERATED:
        source[0] = _GENERATED[page]()
    elif page == root_doc:
        source[0] += f"\n{_navigation()}\n"


def _shorten_types(*event: Any) -> tuple[str, str] | None:
    *_, signature, returns = event
    return (short_signature(signature), returns) if signature else None


def _adapt_links(app: Sphinx, page: str, source: list[str]) -> None:
    """A site has no folders to link to, and Sphinx finds a Python name without its page."""

    def adapted(link: re.Match[str]) -> str:
        text, target = link.groups()
        if ((app.srcdir / page).parent / target).is_dir():
            return text
        return link[0].replace("(api.md#spite.", "(#spite.")

    source[0] = re.sub(r"\[([^][]+)\]\(([^()\s]+)\)", adapted, source[0])


def _add_front_page(app: Sphinx, error: Exception | None) -> None:
    if not error:
        shutil.copy(app.outdir / "README.html", app.outdir / "index.html")


def setup(app: Sphinx) -> None:
    app.connect("source-read", _add_generated)
    app.connect("source-read", _adapt_links)
    app.connect("autodoc-process-signature", _shorten_types)
    app.connect("build-finished", _add_front_page)
