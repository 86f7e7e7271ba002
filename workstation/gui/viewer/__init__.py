"""The image, its layers and the tools that work on it."""
