"""The ranks of the cards. Suits never matter."""

ACE, QUEEN, KING = 1, 12, 13
PACK_COPIES = 4  # Of each rank in one pack, kings too.
