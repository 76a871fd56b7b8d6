"""``spite advise`` and ``spite check``: trying an agent on single positions."""
