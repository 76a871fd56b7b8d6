"""Names in Chinese or Japanese are drawn in a font that has them, or else the user is told."""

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
def install(monkeypatch):
    """Adds a font to a machine that starts with none for other scripts."""
    known = [each for each in font_manager.fontManager.ttflist if each.name not in fonts.FALLBACKS]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", known)
    fonts.ask_for_a_font.cache_clear()
    return font_manager.fontManager.addfont


def font_with_the_name(path):
    builder, glyphs = FontBuilder(1000, isTTF=True), [".notdef", "blank"]
    builder.setupGlyphOrder(glyphs)
    builder.setupCharacterMap(dict.fromkeys(map(ord, NAME), "blank"))
    builder.setupGlyf({glyph: TTGlyphPen(None).glyph() for glyph in glyphs})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Yu Gothic", "styleName": "Regular"})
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
def test_an_installed_font_is_found(run, install, tmp_path, plot):
    install(font_with_the_name(tmp_path / "font.ttf"))
    ax = drawn(plot(run))
    texts = ax.get_legend().get_texts() if ax.get_legend() else ax.get_yticklabels()
    assert NAME in texts[0].get_text()


def test_without_one_an_svg_has_the_text_and_a_png_comes_with_a_notice(run, install, capsys):
    picture = Picture("", partial(plots.ratings, run))
    assert f">{NAME}</text>" in picture.rendered("svg").decode()
    assert not capsys.readouterr().err
    picture.rendered("png")
    assert capsys.readouterr().err.count("Noto Sans CJK") == 1
