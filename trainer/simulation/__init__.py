"""Simulated fingermarks, each with the truth that lies under it."""
