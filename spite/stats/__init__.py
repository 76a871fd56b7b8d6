"""What the games of a run show. Private: use the names that ``spite`` exports."""
