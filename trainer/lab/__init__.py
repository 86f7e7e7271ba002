"""Retraining and validation on a lab's own scores and match logs."""
