"""What a user asks of a tuning run: the levels, the agent and its dial, and what was observed of people."""
