"""Tables as text, Markdown, HTML and LaTeX."""

import pytest
from commands import printed_by

import spite
from spite.support.display import Grid, as_html, as_markdown, as_text, with_columns
from spite.support.latex import as_latex

MANIFEST = {"seed": 7, "versions": {"spite": "0.1.0"}}
BLOCKS = [
    "20 games",
    Grid(["agent", "Elo", "95% interval", "lead"], [["classic-1", "-12", "-30 to +6", "-"]]),
    "A note.",
    Grid(["level", "turns"], [["007", "1e3"]], title="Lengths"),
]


def test_text_is_aligned_in_any_script_and_figures_stay_as_written():
    grid = Grid(["agent", "wins "], [["贪婪", "1.50*"], ["007", "100 "]])
    assert as_text([grid]).splitlines() == ["agent  wins", "贪婪   1.50*", "007     100"]


@pytest.mark.parametrize("show", [as_text, as_markdown, as_html])
def test_a_table_without_rows_has_its_title_and_header(show):
    shown = show([Grid(["agent", "Elo"], [], title="Ratings")])
    assert shown.index("Ratings") < shown.index("agent") < shown.index("Elo")


def test_latex_has_booktabs_rules_true_minus_signs_and_captions_that_name_the_source():
    first, second = as_latex(BLOCKS, MANIFEST).split("\n\n")
    assert "\\midrule\nclassic-1 & $-$12 & $-$30 to $+$6 &   -- \\\\\n\\bottomrule" in first
    assert r"\caption{20 games. From spite-and-malice 0.1.0, seed 7.}" in first
    assert first.endswith("A note.\n\\end{table}")
    assert r"\caption{Lengths. From spite-and-malice 0.1.0, seed 7.}" in second


def test_chosen_columns_keep_their_order_their_names_and_their_intervals():
    (table,) = (each for each in with_columns(BLOCKS, "Lead, elo") if isinstance(each, Grid))
    assert table.header == ["agent", "lead", "Elo", "95% interval"]
    assert table.rows == [["classic-1", "-", "-12", "-30 to +6"]]
    with pytest.raises(spite.InputError, match="unknown column 'turn'; did you mean 'turns'"):
        with_columns(BLOCKS, ["turn"])
    with pytest.raises(spite.InputError, match="at least one column of figures"):
        with_columns(BLOCKS, "agent")


def test_a_sweep_of_payoff_has_one_column_of_that_name(tmp_path):
    design = {"agents": ["greedy", "random"], "games": 2, "sweep": {"payoff": [2, 3]}}
    run = spite.run_experiment(design, out=tmp_path, jobs=1, progress=False)
    header = [cell.strip() for cell in run.to_markdown().split("\n\n")[1].splitlines()[0].split("|")]
    assert (header.count("payoff"), header.count("by payoff")) == (1, 1)
    latex = printed_by("show", tmp_path, "--format", "latex", "--columns", "by payoff")
    assert latex.split("\\toprule\n")[1].replace(" ", "").startswith(r"payoff&a&b&bypayoff\\")
    assert f"spite-and-malice {spite.__version__}, seed 0." in latex
