"""``spite run``: a tournament for each cell of a sweep."""
