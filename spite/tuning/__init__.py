"""``spite tune``: calibrating levels against a reference player."""
