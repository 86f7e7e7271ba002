"""Makes and measures quality models."""
