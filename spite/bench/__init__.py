"""``spite bench``: the speed of the harness on this machine."""
