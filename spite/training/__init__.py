"""Learning the weights of ``learned`` from self-play. Private: use ``spite.train``."""
