"""The one judge of turns, and what it finds in the games of a run."""
