"""A research and benchmarking harness for the card game Spite and Malice.

The public API is the names in ``__all__`` of this package and of ``spite.compiled``, ``spite.envs``,
``spite.plots`` and ``spite.toolkit``, with the library adapters in ``spite.envs``. All else is private.
"""

import lazy_loader

# Each name is imported on first use, so that `spite --help` does not wait for numba or pandas.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name not in ("compiled", "plots", "toolkit")]
