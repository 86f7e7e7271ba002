"""Image operations: NumPy in, NumPy out."""
