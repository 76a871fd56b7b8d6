"""The second network: the inputs of the first, and more that take longer to work out."""
