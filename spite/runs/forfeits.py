"""No measurement rests on a forfeit: it stops at the first, and keeps only the deals before that one.

To count a crash as a loss would measure the crash, and to leave it out would flatter an agent that crashes
when it is behind. Only a tournament, which reports its forfeits beside its results, plays on.
"""

from collections.abc import Iterator, Sequence

from spite.arena.batch import Batch
from spite.arena.failures import TooManyForfeits
from spite.arena.setup import Setup
from spite.workers.workers import Order, Workers

_LINES_OF_OUTPUT = 12


def play_until_forfeit(workers: Workers, orders: Sequence[Order]) -> Iterator[tuple[int, Batch]]:
    """As ``workers.play``, but the first forfeit raises TooManyForfeits."""
    for index, batch in workers.play(orders):
        if not batch.forfeits:
            yield index, batch
            continue
        setup, game = orders[index].setup, min(each.game for each in batch.forfeits)
        if (deal_start := game - game % setup.schedule.step) > batch.games.start:
            yield index, batch.before(deal_start)
        raise forfeit_error(setup, batch)


def forfeit_error(setup: Setup, batch: Batch) -> TooManyForfeits:
    """For the first forfeit of a batch."""
    first = min(batch.forfeits, key=lambda each: each.game)
    output = f"\nThe end of its error output:\n{last_lines(first.output)}" if first.output.strip() else ""
    return TooManyForfeits(
        f"{setup.names[first.agent]} forfeited game {first.game}: {first.cause}{output}\n"
        "A forfeit says nothing about play, so nothing is measured from it. Mend the agent, which "
        "`spite check` helps with. If it was only slow, run this again with a longer --move-timeout",
        first.agent,
    )


def last_lines(output: str) -> str:
    return "\n".join(output.strip().splitlines()[-_LINES_OF_OUTPUT:])
