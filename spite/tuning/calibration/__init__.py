"""Searching along a dial for the value that meets a target."""
