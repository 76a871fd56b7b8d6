"""The whole-turn search, which takes its evaluation as an argument."""
