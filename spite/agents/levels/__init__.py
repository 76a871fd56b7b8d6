"""Difficulty levels: the dials, the built-in levels, and the levels of an export."""
