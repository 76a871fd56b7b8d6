"""The whole-turn search, which takes its evaluation as an argument, and sampled worlds on top of it."""
