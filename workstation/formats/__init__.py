"""Readers and writers for the files that examiners exchange."""
