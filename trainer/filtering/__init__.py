"""Fits a possibilistic filter to a matcher's log, and measures it on held-out images."""
