"""The network of ``learned``. It is released, so nothing here may change a value that it gives."""
