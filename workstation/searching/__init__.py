"""Searches marks against a collection of prints. A search ranks candidates; only an examiner concludes."""
