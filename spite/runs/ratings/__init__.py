"""``spite rate``: an agent's Elo on a frozen suite of opponents."""
