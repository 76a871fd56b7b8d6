"""Turning the runs into the page and the pictures of results/, on the public API alone."""
