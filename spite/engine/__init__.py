"""The rules of the game, as compiled kernels over numpy records, and ``Game`` on top of them."""
