"""Playing numbered games between agents, in one thread."""
