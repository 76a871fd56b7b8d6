"""Spreading games over threads, processes or a Dask cluster."""
