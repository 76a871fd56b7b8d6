"""Playing many games and storing them. Private: use the names that ``spite`` exports."""
