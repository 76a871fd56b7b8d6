"""The built-in agents, and the ways to name and run any agent. Private: use ``spite.load_agent``."""
