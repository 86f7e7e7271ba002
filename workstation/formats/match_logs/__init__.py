"""Match logs: one reader, for retraining, validation and the filter."""
