"""Runs that are kept in a folder: what all kinds share, and tournaments, comparisons and experiments."""
