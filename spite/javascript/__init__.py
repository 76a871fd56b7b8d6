"""The levels as one JavaScript module: the hand-written player in player/, and what joins it to data."""
