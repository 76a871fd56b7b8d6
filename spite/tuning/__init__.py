"""Searching for settings by play: optimizing an agent, and calibrating levels."""
