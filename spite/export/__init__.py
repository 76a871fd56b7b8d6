"""Levels for a game to ship: ``levels.json``, its schema, and the JavaScript module with its player."""
