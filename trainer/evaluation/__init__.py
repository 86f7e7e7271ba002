"""Measures of a quality model, on any labels or match scores."""
