"""Learning a network's weights from self-play."""
