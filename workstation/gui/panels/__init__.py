"""The panels around the viewer."""
