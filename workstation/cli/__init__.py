"""The `fingermark` command."""
