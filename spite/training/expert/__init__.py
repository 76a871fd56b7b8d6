"""How the second network learns: from the differences between rival plans."""
