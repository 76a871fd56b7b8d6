"""How the first network learns: TD(lambda) from random weights. Old runs go on with this."""
