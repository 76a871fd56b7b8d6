"""``spite optimize``: searching for an agent's best parameters by play."""
