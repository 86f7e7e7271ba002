"""The possibilistic quality filter (PFQA): what it measures on an image, and how it decides."""
