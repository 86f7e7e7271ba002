"""The recipe for the matcher's weights, and its measurement."""
