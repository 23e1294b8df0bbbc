"""Data set loaders, splits and metrics, for training and benchmarks alike."""
