"""Plain data and constants that every other part shares."""
