"""A progress bar counts whole games."""

import pytest

from spite.support.progress import progress_bar


@pytest.mark.parametrize(
    ("total", "at_first", "later"),
    [
        (None, "0 games", "1,234 games"),
        (0, "0 games", "1,234 games"),
        (1000, " 0/1,000 ", "1,234 games"),
        (2000, " 0/2,000 ", " 1,234/2,000 "),
        (10**7, " 0/10,000,000 ", " 1,234/10,000,000 "),
    ],
)
def test_counts_are_whole_numbers(total, at_first, later):
    with progress_bar(total) as bar:
        assert at_first in str(bar) and not str(bar).startswith("|")
        bar.update(1234)
        assert later in str(bar)


def test_a_bar_that_gains_a_total_shows_it():
    with progress_bar(None) as bar:
        bar.skip(10, more=500)
        assert " 10/500 " in str(bar)
