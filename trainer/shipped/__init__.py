"""The recipe that rebuilds the shipped model."""
