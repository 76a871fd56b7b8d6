"""``spite plot`` and ``spite report``, for every kind of run."""

import shutil
from html.parser import HTMLParser

import needs
import pytest
from commands import printed_by, run_spite
from matplotlib import pyplot

import spite
from spite import plots

QUIET = {"jobs": 1, "progress": False}
DISTRIBUTIONS = ["scores", "lengths", "endings"]
OF_A_TOURNAMENT = ["ratings", "win_rates", *DISTRIBUTIONS, "strength_vs_time", "course"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "srcset", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def crowds_report(crowd):
    return spite.write_report(crowd)


def saved(run, **options):
    return [path.stem for path in plots.save(run, format="svg", **options)]


@pytest.mark.slow
def test_the_commands_write_pictures_and_a_page(trio, tmp_path):
    printed = printed_by("plot", trio.folder, "--out", tmp_path / "new" / "folder", "--game", 3)
    paths = [tmp_path / "new" / "folder" / f"{name}.png" for name in OF_A_TOURNAMENT]
    assert printed.splitlines() == list(map(str, paths))
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in paths)
    assert printed_by("report", trio.folder).strip() == str(trio.folder / "report.html")
    page = Page(trio.folder / "report.html")
    assert page.tags.count("img") == len(OF_A_TOURNAMENT)
    assert f"{trio.pairings['win_rate'][0]:.1%}" in page.text


def test_a_folder_that_holds_no_run_is_one_line(tmp_path):
    done = run_spite("report", tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "not the folder of a run" in done.stderr


@pytest.mark.parametrize(("kind", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_the_same_run_gives_the_same_files(experiment, tmp_path, kind, start):
    first, again = (plots.save(experiment, out=tmp_path / name, format=kind) for name in "ab")
    assert [path.stem for path in first] == ["sweep_win_rate", "sweep_turns", "sweep_stock_share"]
    assert all(path.read_bytes().startswith(start) for path in first)
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in again]
    assert not pyplot.get_fignums()


def test_self_play_has_no_ratings_to_draw(tmp_path):
    run = spite.run_experiment({"agents": ["greedy", "greedy"], "games": 1}, out=tmp_path, **QUIET)
    assert saved(run) == [*DISTRIBUTIONS, "course"]


def test_a_game_that_cannot_be_replayed_is_left_out_unless_asked_for(tmp_path, monkeypatch):
    def first(view, legal):
        return legal[0]

    run = spite.run_tournament([first, first], games=2, record=1, out=tmp_path, **QUIET)
    assert saved(run) == [*DISTRIBUTIONS, "course"]
    with pytest.raises(spite.InputError, match="was not recorded"):
        saved(run, game=1)
    monkeypatch.setattr("spite.runs.store.storing._RECORDS_A_TABLE", 0)
    assert (
        saved(spite.run_tournament([first, first], games=2, out=tmp_path / "bare", **QUIET)) == DISTRIBUTIONS
    )


def test_a_tuning_run_is_reported_with_its_pictures(tuning, tmp_path):
    page = Page(spite.write_report(tuning.folder, out=tmp_path))
    assert (tmp_path / "report.html").exists()
    assert page.tags.count("img") == len(["calibration", "win_rates", *DISTRIBUTIONS])
    assert "not fitted to people" in page.text


def test_a_target_out_of_reach_still_shows_its_curve(tmp_path):
    with pytest.raises(spite.SpiteError, match="out of reach"):
        spite.tune(
            targets={"easy": 0.5}, only=["easy"], reference="random", tolerance=0.1, out=tmp_path, **QUIET
        )
    assert saved(tmp_path) == ["calibration"]


def test_an_optimization_has_a_learning_curve(tmp_path):
    run = spite.optimize("greedy", generations=2, games=10, confirm=20, out=tmp_path, **QUIET)
    assert list(plots.learning_curve(run).lines[0].get_ydata()) == list(run.history["win_rate"])
    assert Page(spite.write_report(tmp_path)).tags.count("img") == 1


@pytest.mark.slow
def test_a_training_has_a_learning_curve(tmp_path):
    run = spite.train(games=256, out=tmp_path, **QUIET)
    assert list(plots.learning_curve(run).lines[0].get_ydata()) == list(run.curve["win_rate"])
    assert Page(spite.write_report(tmp_path)).tags.count("img") == 1


def test_a_run_without_games_has_a_page_but_no_pictures(trio, tmp_path):
    shutil.copy(trio.folder / "manifest.json", tmp_path)
    assert "Unfinished: 0 of 600" in Page(spite.write_report(tmp_path)).text
    with pytest.raises(spite.InputError, match="nothing to draw yet"):
        plots.save(tmp_path)


def test_users_words_stay_text_and_nothing_is_fetched(crowds_report, experiment):
    reports = {
        "<script>alert(1)</script>": crowds_report,
        "Says <b>this</b>.": spite.write_report(experiment),
    }
    for words, report in reports.items():
        page = Page(report)
        assert words in page.text
        assert not {"script", "b", "i", "link"} & set(page.tags)
        assert page.links
        assert all(link.startswith("data:image/svg+xml;base64,") for link in page.links)


@pytest.mark.slow
def test_a_browser_shows_every_picture_and_fits_a_phone(crowds_report):
    from playwright.sync_api import sync_playwright

    chromium = needs.chromium()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_viewport_size({"width": 390, "height": 800})
        page.goto(crowds_report.as_uri())
        assert page.evaluate("[...document.images].filter(i => i.naturalWidth).length") == len(
            OF_A_TOURNAMENT
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.evaluate("Math.min(...[...document.images].map(i => i.width / i.naturalWidth))") > 0.85
        assert page.evaluate(
            "[...document.querySelectorAll('.grid')].every(g => g.scrollWidth <= g.clientWidth)"
        )


def test_bad_destinations_and_formats_are_refused(experiment, tmp_path):
    (tmp_path / "file").write_text("mine")
    refusals = {
        "png, svg": lambda: plots.save(experiment, format="bmp"),
        "is a file": lambda: plots.save(experiment, out=tmp_path / "file"),
        "cannot be written": lambda: plots.save(experiment, out=tmp_path / "file" / "below"),
        "one cell": lambda: plots.save(experiment, game=0),
        "must end in .html": lambda: spite.write_report(experiment, out=tmp_path / "file"),
        "expected a result": lambda: spite.write_report(3),
    }
    for message, call in refusals.items():
        with pytest.raises(spite.InputError, match=message):
            call()
    assert (tmp_path / "file").read_text() == "mine"
