"""One module for each family of image files. Each imports its library only when a file needs it."""
