"""Fitting the reference to real players."""
