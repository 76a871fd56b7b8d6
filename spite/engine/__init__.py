"""The rules of the game, as compiled kernels over numpy records. Private: use ``spite.Game``."""
