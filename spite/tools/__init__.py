"""Tools for an agent's author: advice, checks, rollouts and benchmarks."""
