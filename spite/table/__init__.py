"""The browser table: a local server on the harness's own engine and agents, and the games played at it."""
