"""The built-in agents, and the ways to name any agent."""
