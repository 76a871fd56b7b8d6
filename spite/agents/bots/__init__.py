"""The bot protocol, from both sides: programs as agents, and agents as programs."""
