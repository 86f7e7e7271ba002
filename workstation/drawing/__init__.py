"""What is drawn over an image, for any canvas: the viewer, a report's page or an exported overlay."""
