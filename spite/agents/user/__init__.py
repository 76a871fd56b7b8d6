"""Agents that users write in Python, plain or compiled."""
