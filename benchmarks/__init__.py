"""`python -m benchmarks`: each feature timed beside its peer, in one run."""
