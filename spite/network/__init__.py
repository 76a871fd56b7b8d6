"""Learned evaluations: the parts that they share, and a folder for each architecture."""
