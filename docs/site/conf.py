"""Sphinx's settings for `make docs`. The site has the repository's layout, so the same links work in both."""

import re
import shutil

from sphinx.application import Sphinx

import spite

NAVIGATION = {
    "Tutorials": "game tutorial-compare tutorial-agent tutorial-levels tutorial-search",
    "How to measure agents": "tournaments analysis experiments plots",
    "How to build an agent": "writing-an-agent toolkit compiled-agents slow-agents optimize training "
    "reinforcement-learning ../examples/*/README",
    "How to ship a game": "levels playtest browser deals table ../examples/README",
    "Reference": "glossary commands api rules agents bot-protocol statistics formats porting "
    "../spite/export/player/*/README limits",
    "The project": "../results/* performance architecture ../agents/README ../experiments/README "
    "../tests/released/README ../CHANGELOG",
}

project = html_title = "Spite and Malice"
release = spite.__version__
extensions = ["myst_parser"]
root_doc = "README"
include_patterns = [
    "README.md",
    "CHANGELOG.md",
    "docs/*.md",
    "results/*.md",
    "[ae]*/README.md",
    "examples/*/README.md",
    "spite/**/README.md",
    "tests/released/README.md",
]
exclude_patterns = [".*", "build", "runs"]
myst_heading_anchors = 3

html_theme = "furo"
html_copy_source = html_show_copyright = False


def _navigation() -> str:
    trees = []
    for caption, pages in NAVIGATION.items():
        entries = "\n".join(f"docs/{page}" for page in pages.split())
        trees.append(f"```{{toctree}}\n:hidden:\n:glob:\n:caption: {caption}\n\n{entries}\n```")
    return "\n\n".join(trees)


def _add_navigation(app: Sphinx, page: str, source: list[str]) -> None:
    if page == root_doc:
        source[0] += f"\n{_navigation()}\n"


def _adapt_links(app: Sphinx, page: str, source: list[str]) -> None:
    """A site has no folders to link to."""

    def adapted(link: re.Match[str]) -> str:
        text, target = link.groups()
        return text if ((app.srcdir / page).parent / target).is_dir() else link[0]

    source[0] = re.sub(r"\[([^][]+)\]\(([^()\s]+)\)", adapted, source[0])


def _add_front_page(app: Sphinx, error: Exception | None) -> None:
    if not error:
        shutil.copy(app.outdir / "README.html", app.outdir / "index.html")


def setup(app: Sphinx) -> None:
    app.connect("source-read", _add_navigation)
    app.connect("source-read", _adapt_links)
    app.connect("build-finished", _add_front_page)
