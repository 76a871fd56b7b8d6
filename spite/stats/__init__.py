"""The mathematics of results: counts, intervals, ratings and the sequential test."""
