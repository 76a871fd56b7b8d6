"""Playing the matches of a tuning run, and keeping them in its journal."""
