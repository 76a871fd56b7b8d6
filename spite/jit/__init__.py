"""Compiling kernels with numba: the decorators, their cache, and records reached by address."""
