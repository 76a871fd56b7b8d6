"""Each plot shows the figures of its result, and stays readable."""

from itertools import combinations

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex

import spite
from spite import plots

QUIET = {"jobs": 1, "progress": False}
BY_AGENT = [plots.ratings, plots.win_rates, plots.scores, plots.lengths, plots.endings]
OF_A_TOURNAMENT = [*BY_AGENT, plots.strength_vs_time, plots.course]


def texts(labels):
    return [label.get_text() for label in labels]


def names_on(ax):
    return ax.get_legend().get_texts() if ax.get_ylabel() else ax.get_yticklabels()


def test_the_matrix_has_every_pairing_both_ways_round(trio):
    ax = plots.win_rates(trio)
    order, rates = list(trio.ratings["agent"]), ax.collections[0].get_array().reshape(3, 3)
    assert [text.split()[0] for text in texts(ax.get_yticklabels())] == order
    for pairing in trio.pairings.itertuples():
        a, b = order.index(pairing.a), order.index(pairing.b)
        assert (rates[a, b], rates[b, a]) == pytest.approx((pairing.win_rate, 1 - pairing.win_rate))
        assert f"{100 * pairing.low:.1f}\N{EN DASH}{100 * pairing.high:.1f}" in texts(ax.texts)


def test_a_gauntlet_has_its_opponents_as_columns(tmp_path):
    agents = ["greedy", "greedy:spare=0"]
    ax = plots.win_rates(spite.run_tournament(agents, against=["random"], games=10, out=tmp_path, **QUIET))
    assert sorted(texts(ax.get_yticklabels())) == agents
    assert texts(ax.get_xticklabels()) == ["random"]


def test_ratings_are_drawn_with_their_intervals(trio):
    ax = plots.ratings(trio.folder)
    drawn = [bars.get_segments()[0][:, 0] for bars in ax.collections]
    assert np.allclose(drawn, trio.ratings[["low", "high"]])
    assert "600 games" in texts(ax.texts)[-1]


@pytest.mark.parametrize(("plot", "measure"), [(plots.scores, "score"), (plots.lengths, "turns")])
def test_a_distribution_has_the_shape_and_the_mean_of_the_games(trio, plot, measure):
    ax, games, best = plot(trio), trio.games(), trio.ratings["agent"][0]
    columns = ["turns", "turns"] if measure == "turns" else ["score_0", "score_1"]
    values = np.concatenate([games[columns[seat]][games[f"agent_{seat}"] == best] for seat in (0, 1)])
    tops, edges, floor = ax.patches[0].get_data()
    counts = np.histogram(values, edges)[0]
    assert (floor - tops) / (floor - tops).sum() == pytest.approx(counts / len(values))
    assert ax.texts[0].get_text() == f"mean {values.mean():.1f}"


def test_endings_are_shares_of_an_agents_games(trio):
    ax, best = plots.endings(trio), trio.ratings["agent"][0]
    shares = trio.endings().set_index("agent").loc[best].query("games > 0")["share"]
    assert [bar.get_width() for bar in ax.patches[: len(shares)]] == pytest.approx(list(shares))


def test_a_course_runs_from_full_piles_to_the_result(trio):
    result = spite.replay(trio, 5).result
    for line, left in zip(plots.course(trio, game=5).lines, result.left, strict=True):
        assert (line.get_ydata()[0], line.get_ydata()[-1]) == (20, left)
        assert line.get_xdata()[-1] == result.turns


def test_a_sweep_has_a_line_for_each_other_setting(experiment):
    ax = plots.sweep(experiment)
    assert texts(ax.get_legend().get_texts()) == [
        f"greedy v random, wild_starts = {value}" for value in ("false", "true")
    ]
    expected = experiment.pairings.query("wild_starts").sort_values("payoff")[["payoff", "win_rate"]]
    assert np.allclose(ax.lines[1].get_xydata(), expected)


def test_a_sweep_can_show_another_column_and_measure(experiment):
    ax = plots.sweep(experiment, x="wild_starts", y="turns", where={"payoff": 8})
    assert texts(ax.get_xticklabels()) == ["false", "true"]
    assert list(ax.lines[0].get_ydata()) == list(experiment.pairings.query("payoff == 8")["turns"])
    assert "80 games, payoff = 8" in texts(ax.texts)[-1]


def test_calibration_shows_the_curve_the_target_and_the_level(tuning):
    ax, level = plots.calibration(tuning), tuning.levels.iloc[0]
    drawn = [line.get_xydata().tolist() for line in ax.lines]
    assert tuning.curve[["skill", "win_rate"]].to_numpy().tolist() in drawn
    assert [[0, 0.75], [1, 0.75]] in drawn
    assert [[level["skill"], level["win_rate"]]] in drawn
    assert "not fitted to people" in " ".join(texts(ax.texts)[-1].split())


def test_evidence_ends_beyond_a_bound(tmp_path):
    result = spite.compare("greedy", "random", out=tmp_path, **QUIET)
    ax = plots.evidence(result)
    assert ax.lines[0].get_ydata()[-1] == result.llr > result.bounds[1]
    assert ax.get_title() == "greedy against random: stronger"


@pytest.mark.parametrize("plot", OF_A_TOURNAMENT)
def test_a_plot_uses_the_given_axes_and_only_the_summaries(trio, plot, monkeypatch):
    monkeypatch.delattr(spite.Tournament, "games")
    figure, ax = pyplot.subplots(figsize=(5, 5))
    settings = dict(matplotlib.rcParams)
    assert plot(trio, ax=ax) is ax
    assert ax.has_data()
    assert pyplot.get_fignums() == [figure.number]
    assert list(figure.get_size_inches()) == [5, 5]
    assert dict(matplotlib.rcParams) == settings


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("plot", [*BY_AGENT, plots.strength_vs_time])
def test_twelve_awkward_names_stay_apart_and_inside_the_picture(crowd, plot):
    ax = plot(crowd)
    ax.figure.draw_without_rendering()  # Unbalanced mathematics would raise.
    names = names_on(ax)
    boxes, page = [name.get_window_extent() for name in names], ax.figure.bbox
    assert len(set(texts(names))) == 12
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(page.contains(*box.min) and page.contains(*box.max) for box in boxes)
    assert ax.get_position().width > 0.45


def test_an_agent_keeps_its_colour(crowd):
    colours = plots.colours(crowd.ratings["agent"])
    assert len(set(colours.values())) == 12
    assert [to_hex(ridge.get_facecolor()) for ridge in plots.scores(crowd).patches] == list(colours.values())
    assert [line.get_color() for line in plots.strength_vs_time(crowd).lines] == list(colours.values())
    for game in (0, 60, 130):
        seated = [colours[name] for name in spite.replay(crowd, game).agents]
        assert [line.get_color() for line in plots.course(crowd, game=game).lines] == seated
    among_others = plots.colours([*colours, "greedy"])
    assert among_others["greedy"] == plots.colours(["greedy"])["greedy"]


def test_a_plot_says_what_it_cannot_draw(trio, experiment):
    refusals = {
        "kind Experiment, not Tournament": lambda: plots.sweep(trio),
        "kind Tuning, not int": lambda: plots.calibration(3),
        "one cell of an experiment": lambda: plots.ratings(experiment),
        "did you mean 'payoff'": lambda: plots.sweep(experiment, x="payof"),
        "win_rate": lambda: plots.sweep(experiment, y="winrate"),
        "no cell with games has payoff = 4": lambda: plots.sweep(experiment, where={"payoff": 4}),
        "no game 600": lambda: plots.course(trio, game=600),
    }
    for message, call in refusals.items():
        with pytest.raises(spite.InputError, match=message):
            call()
    assert not pyplot.get_fignums()
