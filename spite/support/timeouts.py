"""How long an agent may take over a move."""

DEFAULT_MOVE_TIMEOUT = 10.0


def is_chosen(move_timeout: float) -> bool:
    """Whether the user set this limit. The default is for bots: Python agents may count on having longer."""
    return move_timeout is not DEFAULT_MOVE_TIMEOUT
