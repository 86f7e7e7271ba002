"""The arguments of each family of commands. Nothing here imports the code that does the work."""
