"""Names in Chinese or Japanese are never drawn as boxes."""

import warnings
from functools import partial

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

import spite
from spite import plots
from spite.plots import fonts
from spite.plots.picture import Picture

NAME = "贪婪の王"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    return spite.run_tournament({NAME: "greedy", "b": "random"}, games=4, out=out, jobs=1, progress=False)


@pytest.fixture
def installed(monkeypatch):
    """The paths of the machine's fonts, which start as none."""
    paths = []
    monkeypatch.setattr(fonts, "_installed", lambda: paths)
    monkeypatch.setattr(fonts, "_found", [])
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    fonts._family_with.cache_clear(), fonts._ask_for_a_font.cache_clear()
    yield paths
    fonts._family_with.cache_clear()


def font_with_the_name(path):
    builder, glyphs = FontBuilder(1000, isTTF=True), [".notdef", "blank"]
    builder.setupGlyphOrder(glyphs)
    builder.setupCharacterMap(dict.fromkeys(map(ord, NAME), "blank"))
    builder.setupGlyf({glyph: TTGlyphPen(None).glyph() for glyph in glyphs})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Four Characters", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)
    return str(path)


def drawn(ax):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph .* missing")
        ax.figure.canvas.draw()
    return ax


@pytest.mark.parametrize("plot", [plots.win_rates, plots.course])
def test_an_installed_font_is_found(run, installed, tmp_path, plot):
    installed.append(font_with_the_name(tmp_path / "font.ttf"))
    ax = drawn(plot(run))
    texts = ax.get_legend().get_texts() if ax.get_legend() else ax.get_yticklabels()
    assert NAME in texts[0].get_text()


def test_without_one_a_picture_has_code_points_and_an_svg_the_text(run, installed, capsys):
    assert NAME in Picture("", partial(plots.ratings, run)).rendered("svg").decode()
    assert not capsys.readouterr().err
    assert drawn(plots.ratings(run)).get_yticklabels()[0].get_text().startswith("U+8D2A U+5A6A")
    assert capsys.readouterr().err.count("Noto Sans CJK") == 1
